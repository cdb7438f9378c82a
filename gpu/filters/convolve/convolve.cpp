#include "filters/convolve/convolve.h"

#include "base/text.h"
#include "core/explanation.h"
#include "core/filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kernelcam {
namespace {

// Returns how far the sum may be from what was meant, if the weights were rounded to two decimals or more for
// printing.
double roundingErrorOf(const std::vector<double>& weights)
{
    for (int decimals = 0; decimals <= 9; ++decimals) {
        const double scale = std::pow(10, decimals);
        const auto isWritten = [scale](double weight) {
            return std::abs(weight * scale - std::round(weight * scale)) < 1e-4;
        };
        if (std::ranges::all_of(weights, isWritten))
            return decimals < 2 ? 0 : 0.5 / scale * static_cast<double>(weights.size());
    }
    return 0;
}

double divisorOf(const Settings& settings, const std::vector<double>& weights)
{
    double sum = 0;
    double size = 0;
    for (const double weight : weights) {
        sum += weight;
        size += std::abs(weight);
    }
    // Both 0.1 + 0.2 - 0.3 and 0.8889 - 8 * 0.1111 are meant to be zero.
    const bool isZero = std::abs(sum) <= std::clamp(roundingErrorOf(weights), 1e-9 * size, 0.011 * size);
    return settings.isOn(convolutionNormalize) && !isZero ? sum : 1;
}

std::string_view densestWeights()
{
    static const std::string setting = [] {
        std::string text = "weights=";
        for (int i = 1; i <= maxMatrixSide * maxMatrixSide; ++i)
            text += fmt::format("{}{}", 1 + i % 7, i % maxMatrixSide == 0 ? ";" : " ");
        return text;
    }();
    return setting;
}

Explanation explainConvolution(const Probe& probe)
{
    const Matrix matrix = parseMatrix(probe.settings.text(convolutionWeights));
    const NumberGrid weights{"weights", {matrix.columns, matrix.rows}, matrix.values()};
    const auto convolution = Convolution::from(probe.settings, 1);
    const NumberGrid pixels = NumberGrid::around(probe, weights.size);
    double result = pixels.dot(weights);
    std::vector lines{fmt::format("sum = {:.6g}", result)};
    if (const double divisor = divisorOf(probe.settings, weights.values); divisor != 1)
        lines.push_back(fmt::format("÷ {:.6g} = {:.2f}", divisor, result /= divisor));
    if (convolution.offset != 0)
        lines.push_back(fmt::format("{:+g} = {:.2f}", convolution.offset, result + convolution.offset));
    float sum = convolution.offset;
    for (const auto& [dx, dy, weight] : std::span(convolution.taps).first(convolution.count))
        sum += weight * static_cast<float>(probe.level(dx, dy));
    lines.push_back(probe.resultLine(roundToByte(sum)));
    return {{pixels, weights}, lines};
}

std::string convolutionPython(const Settings& settings)
{
    const Matrix matrix = parseMatrix(settings.text(convolutionWeights));
    std::string rows;
    for (int i = 0; const std::string& cell : matrix.cells) {
        rows += (i % matrix.columns == 0 ? "    [" : ", ") + cell;
        rows += ++i % matrix.columns == 0 ? "],\n" : "";
    }
    return fmt::format("weights = np.array([\n{}]) / {}\n$out = cv2.filter2D($in, -1, weights, delta={})",
                       rows, divisorOf(settings, matrix.values()), settings.text(convolutionOffset));
}

} // namespace

std::string convolutionDetail(const Settings& settings)
{
    const std::string weights = settings.text(convolutionWeights);
    if (const auto* example = std::ranges::find(convolutionGallery, weights, &Example::text);
        example != convolutionGallery.end()) {
        const bool isPersonsName = example->title.starts_with("Sobel") ||
                                   example->title.starts_with("Gauss") ||
                                   example->title.starts_with("Laplac");
        return ": " + (isPersonsName ? std::string(example->title) : lowerCase(example->title));
    }
    const Matrix matrix = parseMatrix(weights);
    return fmt::format(", {}×{}", matrix.rows, matrix.columns);
}

const Convolution& LatestConvolution::of(const Job& job)
{
    const int channels = job.inputIsColour() ? 3 : 1;
    if (settings_ != job.settings || convolution_.channels != channels) {
        convolution_ = Convolution::from(job.settings, channels);
        settings_ = job.settings;
    }
    return convolution_;
}

Convolution Convolution::from(const Settings& settings, int channels)
{
    const Matrix matrix = parseMatrix(settings.text(convolutionWeights));
    const std::vector<double> weights = matrix.values();
    const double divisor = divisorOf(settings, weights);
    Convolution convolution{{matrix.columns / 2, matrix.rows / 2},
                            channels,
                            static_cast<float>(settings.number(convolutionOffset)),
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
        .name = "kernel",
        .title = "Kernel",
        .group = "Kernel",
        .help = "Sharpens, embosses, or applies any weights that you type.",
        .passes = {{
            .title = "Kernel",
            .reads = {&convolutionInput},
            .params = {&convolutionWeights, &convolutionNormalize, &convolutionOffset},
            .views = {&convolutionView},
            .explain = explainConvolution,
            .python = convolutionPython,
            .makeCpuPass = makeCpuConvolve,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaConvolve),
        }},
        .costliest = {{"15", densestWeights()}},
    };
}

} // namespace kernelcam
