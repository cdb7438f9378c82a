#include "filters/gradients/gradients.h"

#include "core/filter.h"
#include "filters/edges/explanations.h"
#include "filters/gradients/gradients_pass.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

template <bool Across> Explanation explainSigned(const Probe& probe)
{
    const GradientAtProbe around(probe);
    const auto magnitude = Magnitude::from(probe.settings);
    const char* name = Across ? "gx" : "gy";
    return {{around.pixels, Across ? around.across : around.down},
            {fmt::format("{} = {}", name, Across ? around.gradient.x : around.gradient.y),
             fmt::format("128 + {:g} × {}", magnitude.gain, name),
             fmt::format("→ {}", SignedShade<Across>{magnitude}(around.gradient))}};
}

template <bool Across> std::string signedPython(const Settings& settings)
{
    return fmt::format("$out = np.rint(128 + np.float32({}) * {}).clip(0, 255).astype(np.uint8)",
                       settings.text(sobelGain), derivativeInPython(settings, Across));
}

Explanation explainDirection(const Probe& probe)
{
    const Gradient gradient = GradientAtProbe(probe).gradient;
    const float turns = turnsOf(static_cast<float>(gradient.x), static_cast<float>(gradient.y));
    const auto magnitude = Magnitude::from(probe.settings);
    const Colour colour = HueShade{magnitude}(gradient);
    return {{},
            {fmt::format("hue = atan2({}, {})", gradient.y, gradient.x),
             fmt::format("= {:.0f}°", 360 * turns), fmt::format("value = {}", magnitude(gradient)),
             fmt::format("→ R {} G {} B {}", colour.r, colour.g, colour.b)}};
}

std::string directionPython(const Settings& settings)
{
    return magnitudeInPython(settings, "value") +
           "\nhue = np.degrees(np.arctan2(gy, gx)) % 360"
           "\nhsv = np.dstack([hue, np.ones_like(hue), value]).astype(np.float32)"
           "\n$out = np.rint(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)).astype(np.uint8)";
}

} // namespace

Legend directionLegend(const Settings& /*settings*/)
{
    return {[](float x, float y) {
                return colourOfHue(turnsOf(x, y), 255 * std::min(1.0F, 2 * std::hypot(x, y)));
            },
            "brighter"};
}

PassInfo gradientXPass()
{
    return {
        .title = "Gradient x",
        .reads = {&sobelInput},
        .params = {&sobelOperator, &sobelGain},
        .views = {&gradientXView},
        .explain = explainSigned<true>,
        .python = signedPython<true>,
        .makeCpuPass = makeCpuGradientX,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaGradientX),
    };
}

PassInfo gradientYPass()
{
    return {
        .title = "Gradient y",
        .reads = {&sobelInput},
        .params = {&sobelOperator, &sobelGain},
        .views = {&gradientYView},
        .explain = explainSigned<false>,
        .python = signedPython<false>,
        .makeCpuPass = makeCpuGradientY,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaGradientY),
    };
}

PassInfo directionPass()
{
    return {
        .title = "Direction",
        .reads = {&sobelInput},
        .params = {&sobelOperator, &sobelNorm, &sobelGain},
        .views = {&directionView},
        .explain = explainDirection,
        .python = directionPython,
        .makeCpuPass = makeCpuDirection,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaDirection),
    };
}

} // namespace kernelcam
