#include "filters/adaptive/adaptive.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/adaptive/adaptive_pass.h"
#include <fmt/format.h>
#include <numeric>

namespace kernelcam {
namespace {

// OpenCV has fixed weights, in 256ths, for the smallest sizes.
std::vector<double> gaussianWeights(int size)
{
    const std::array<std::vector<double>, 4> fixed{{{64, 128, 64},
                                                    {16, 64, 96, 64, 16},
                                                    {8, 28, 56, 72, 56, 28, 8},
                                                    {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    if (size <= 9)
        return fixed.at(size / 2 - 1);
    const double sigma = 0.15 * size + 0.35;
    std::vector<double> weights;
    for (int distance = -size / 2; distance <= size / 2; ++distance)
        weights.push_back(std::exp(-distance * distance / (2 * sigma * sigma)));
    return weights;
}

Explanation explainAdaptive(const Probe& probe)
{
    const auto mean = LocalMean::from(probe.settings);
    const int size = 2 * mean.radius + 1;
    std::vector<float> sums(size);
    std::vector<float> row(size);
    for (int dy = -mean.radius; dy <= mean.radius; ++dy) {
        for (int dx = -mean.radius; dx <= mean.radius; ++dx)
            row[mean.radius + dx] = static_cast<float>(probe.repeatedLevel(dx, dy));
        mean.across<1>(row.data(), &sums[mean.radius + dy]);
    }
    float sum = 0;
    mean.down<1>([&](int dy) { return &sums[mean.radius + dy]; }, &sum);
    const int around = roundToByte(sum * mean.scale);
    const int offset = probe.settings.whole(adaptiveOffset);
    const bool isAbove = probe.level() > around - offset;
    return {{},
            {fmt::format("{0} of {1}×{1} = {2}", probe.settings.text(adaptiveMethod), size, around),
             fmt::format("{} {} {} − {}", probe.level(), isAbove ? ">" : "≤", around, offset),
             fmt::format("→ {}", whiteIf(isAbove != probe.settings.isOn(adaptiveInvert)))}};
}

std::string adaptivePython(const Settings& settings)
{
    return fmt::format(
        "$out = cv2.adaptiveThreshold($in, 255, cv2.ADAPTIVE_THRESH_{}_C, cv2.THRESH_BINARY{}, {}, {})",
        settings.choice<AdaptiveMethod>(adaptiveMethod) == AdaptiveMethod::Mean ? "MEAN" : "GAUSSIAN",
        settings.isOn(adaptiveInvert) ? "_INV" : "", settings.whole(adaptiveSize),
        settings.whole(adaptiveOffset));
}

} // namespace

LocalMean LocalMean::from(const Settings& settings)
{
    const int size = settings.whole(adaptiveSize);
    LocalMean mean{size / 2, 1, {}};
    if (settings.choice<AdaptiveMethod>(adaptiveMethod) == AdaptiveMethod::Mean) {
        mean.weights.fill(1); // The sums are whole numbers below 2^24, so they are exact.
        mean.scale = static_cast<float>(1.0 / (size * size));
        return mean;
    }
    const std::vector<double> weights = gaussianWeights(size);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (int tap = 0; tap < size; ++tap)
        mean.weights[tap] = static_cast<float>(weights[tap] / total);
    return mean;
}

Filter adaptiveFilter()
{
    return {
        .name = "adaptive",
        .title = "Adaptive threshold",
        .group = "Detect",
        .help = "Separates dark from light where the lighting is uneven.",
        .passes = {{
            .title = "Adaptive threshold",
            .reads = {&adaptiveInput},
            .params = {&adaptiveMethod, &adaptiveSize, &adaptiveOffset, &adaptiveInvert},
            .views = {&adaptiveView},
            .explain = explainAdaptive,
            .python = adaptivePython,
            .makeCpuPass = onCpu<AdaptivePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<AdaptivePass>),
        }},
        .costliest = {{"mean-255", "size=255"},
                      {"gaussian-51", "method=gaussian\nsize=51"},
                      {"gaussian-255", "method=gaussian\nsize=255"}},
    };
}

} // namespace kernelcam
