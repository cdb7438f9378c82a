#include "filters/convolve/convolve.h"

#include "core/explanation.h"
#include "filters/ingest/ingest.h"
#include "filters/swap/swap.h"

#include <fmt/format.h>

#include <cmath>

namespace kernelcam {
namespace {

double divisorOf(const Settings& settings, const std::vector<double>& weights)
{
    double sum = 0;
    double size = 0;
    for (const double weight : weights) {
        sum += weight;
        size += std::abs(weight);
    }
    const bool isZero = std::abs(sum) <= 1e-9 * size; // As 0.1 + 0.2 - 0.3 is meant to be.
    return settings.isOn(kernelNormalize) && !isZero ? sum : 1;
}

Explanation explainConvolution(const Probe& probe)
{
    const Matrix matrix = parseMatrix(probe.settings.text(kernelWeights));
    const NumberGrid weights{"weights", {matrix.columns, matrix.rows}, matrix.values()};
    const View& input = convolvedView(probe.settings);
    const auto convolution = Convolution::from(probe.settings);
    const int channel = convolution.channels / 2;
    NumberGrid pixels = NumberGrid::around(probe, input, weights.size, channel);
    if (channel != 0)
        pixels.caption = "green";

    double result = pixels.dot(weights);
    std::vector lines{fmt::format("sum = {:.6g}", result)};
    if (const double divisor = divisorOf(probe.settings, weights.values); divisor != 1)
        lines.push_back(fmt::format("÷ {:.6g} = {:.2f}", divisor, result /= divisor));
    if (convolution.offset != 0)
        lines.push_back(fmt::format("{:+g} = {:.2f}", convolution.offset, result + convolution.offset));
    float sum = convolution.offset;
    for (const auto& [dx, dy, weight] : std::span(convolution.taps).first(convolution.count))
        sum += weight * static_cast<float>(probe.level(input, dx, dy, channel));
    lines.push_back(fmt::format("→ {}{}", channel != 0 ? "G " : "", roundToByte(sum)));
    return {&kernelView, {pixels, weights}, lines};
}

std::string convolutionPython(const Settings& settings)
{
    const Matrix matrix = parseMatrix(settings.text(kernelWeights));
    std::string rows;
    for (int i = 0; const std::string& cell : matrix.cells) {
        rows += (i % matrix.columns == 0 ? "    [" : ", ") + cell;
        rows += ++i % matrix.columns == 0 ? "],\n" : "";
    }
    return fmt::format("weights = np.array([\n{}]) / {}\nkernel = cv2.filter2D({}, -1, weights, delta={})",
                       rows, divisorOf(settings, matrix.values()), convolvedView(settings).name,
                       settings.text(kernelOffset));
}

} // namespace

const View& convolvedView(const Settings& settings)
{
    return settings.choice<int>(kernelInput) == 0 ? greyView : sourceView;
}

Convolution Convolution::from(const Settings& settings)
{
    const Matrix matrix = parseMatrix(settings.text(kernelWeights));
    const std::vector<double> weights = matrix.values();
    const double divisor = divisorOf(settings, weights);
    Convolution convolution{{matrix.columns / 2, matrix.rows / 2},
                            convolvedFormat(settings) == PixelFormat::Bgr ? 3 : 1,
                            static_cast<float>(settings.number(kernelOffset)),
                            0,
                            {}};
    for (int i = 0; i < std::ssize(weights); ++i) {
        if (weights[i] != 0) {
            convolution.taps.at(convolution.count++) = {
                static_cast<std::int16_t>(i % matrix.columns - convolution.reach.width),
                static_cast<std::int16_t>(i / matrix.columns - convolution.reach.height),
                static_cast<float>(weights[i] / divisor)};
        }
    }
    return convolution;
}

Filter convolveFilter()
{
    return {
        .title = "Kernel",
        .params = {&kernelWeights, &kernelInput, &kernelNormalize, &kernelOffset},
        .views = {&kernelView},
        .workspaces = {{"Kernel", {&sourceView, &greyView, &kernelView, &swapView}}},
        .inputs = [](const Settings& settings) { return Views{&convolvedView(settings)}; },
        .explain = explainConvolution,
        .python = convolutionPython,
        .makeCpuPass = makeCpuConvolve,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaConvolve),
    };
}

} // namespace kernelcam
