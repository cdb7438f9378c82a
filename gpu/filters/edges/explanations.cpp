#include "filters/edges/explanations.h"

#include "filters/edges/blur.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Size squareOf(int radius)
{
    return {2 * radius + 1, 2 * radius + 1};
}

NumberGrid derivativeWeights(const Settings& settings, bool across)
{
    const GradientTaps taps = tapsOf(settings.choice<GradientOperator>(sobelOperator));
    return NumberGrid::of(across ? "for gx" : "for gy", squareOf(taps.radius), [&](int dx, int dy) {
        const int along = across ? dx : dy;
        return (along < 0 ? -1 : 1) * taps.derivative.at(abs(along)) *
               taps.smoothing.at(abs(across ? dy : dx));
    });
}

NumberGrid blurWeights(const Settings& settings)
{
    if (settings.choice<BlurKind>(blurKind) == BlurKind::Classic)
        return NumberGrid::of("weights", squareOf(classicRadius),
                              [](int dx, int dy) { return classicWeight(abs(dy), abs(dx)); });
    const auto blur = SeparableBlur::from(settings);
    return NumberGrid::of("weights", squareOf(blur.radius),
                          [&](int dx, int dy) { return blur.taps.at(abs(dx)) * blur.taps.at(abs(dy)); });
}

} // namespace

GradientAtProbe::GradientAtProbe(const Probe& probe)
    : across(derivativeWeights(probe.settings, true)), down(derivativeWeights(probe.settings, false)),
      gradient{}
{
    pixels = NumberGrid::around(probe, across.size);
    gradient = {static_cast<int>(pixels.dot(across)), static_cast<int>(pixels.dot(down))};
}

Explanation explainBlur(const Probe& probe)
{
    const NumberGrid weights = blurWeights(probe.settings);
    const NumberGrid pixels = NumberGrid::around(probe, weights.size);
    const double sum = pixels.dot(weights);
    const double total = weights.dot(NumberGrid::of("", weights.size, [](int, int) { return 1; }));
    return {{pixels, weights},
            {fmt::format("sum = {:.0f}", sum), fmt::format("÷ {:.0f} = {:.2f}", total, sum / total),
             probe.resultLine(static_cast<int>(std::lround(sum / total)))}};
}

Explanation explainSobel(const Probe& probe)
{
    const GradientAtProbe around(probe);
    const auto [gx, gy] = around.gradient;
    const auto magnitude = Magnitude::from(probe.settings);
    const bool l2 = magnitude.norm == GradientNorm::L2;
    const double length = l2 ? std::hypot(gx, gy) : abs(gx) + abs(gy);
    std::vector lines{fmt::format("gx = {}", gx), fmt::format("gy = {}", gy),
                      l2 ? fmt::format("√(gx² + gy²) = {:.1f}", length)
                         : fmt::format("|gx| + |gy| = {}", length)};
    if (magnitude.gain != 1)
        lines.push_back(fmt::format("× {:g} = {:.1f}", magnitude.gain, length * magnitude.gain));
    lines.push_back(fmt::format("→ {}", magnitude(around.gradient)));
    return {{around.pixels, around.across, around.down}, lines};
}

std::string blurInPython(const Settings& settings)
{
    const int side = 2 * blurRadiusOf(settings) + 1;
    switch (settings.choice<BlurKind>(blurKind)) {
    case BlurKind::Classic:
        return "bell = [[2, 4, 5, 4, 2], [4, 9, 12, 9, 4], [5, 12, 15, 12, 5], [4, 9, 12, 9, 4], [2, 4, 5, "
               "4, 2]]\n"
               "$out = cv2.filter2D($in, -1, np.array(bell) / 159)";
    case BlurKind::Gaussian:
        return fmt::format("$out = cv2.GaussianBlur($in, ({0}, {0}), {1})", side, settings.text(blurSigma));
    case BlurKind::Box:
        return fmt::format("sums = cv2.boxFilter($in, cv2.CV_32S, ({0}, {0}), normalize=False)\n"
                           "$out = np.rint(sums / {1}).astype(np.uint8)",
                           side, side * side);
    case BlurKind::None: break;
    }
    return "$out = $in";
}

std::string derivativeInPython(const Settings& settings, bool across)
{
    constexpr std::array apertures{"3", "5", "cv2.FILTER_SCHARR"};
    return fmt::format("cv2.Sobel($in, cv2.CV_32F, {}, ksize={})", across ? "1, 0" : "0, 1",
                       apertures.at(settings.choice<std::size_t>(sobelOperator)));
}

std::string magnitudeInPython(const Settings& settings, std::string_view variable)
{
    const bool l2 = settings.choice<GradientNorm>(sobelNorm) == GradientNorm::L2;
    return fmt::format(
        "gx = {}\ngy = {}\nlength = {}\n{} = np.rint(np.float32({}) * length).clip(0, 255).astype(np.uint8)",
        derivativeInPython(settings, true), derivativeInPython(settings, false),
        l2 ? "np.sqrt((gx.astype(int) ** 2 + gy.astype(int) ** 2).astype(np.float32))"
           : "np.abs(gx) + np.abs(gy)",
        variable, settings.text(sobelGain));
}

} // namespace kernelcam
