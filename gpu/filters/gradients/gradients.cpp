#include "filters/gradients/gradients.h"

#include "filters/edges/edge_lessons.h"
#include "filters/gradients/gradients_pass.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Views readsBlurred(const Settings& /*settings*/)
{
    return {&blurredView};
}

template <bool Across> Explanation explainSigned(const Probe& probe)
{
    const GradientLesson lesson(probe);
    const auto magnitude = Magnitude::from(probe.settings);
    const char* name = Across ? "gx" : "gy";
    return {Across ? &gradientXView : &gradientYView,
            {lesson.pixels, Across ? lesson.across : lesson.down},
            {fmt::format("{} = {}", name, Across ? lesson.gradient.x : lesson.gradient.y),
             fmt::format("128 + {:g} × {}", magnitude.gain, name),
             fmt::format("→ {}", SignedShade<Across>{magnitude}(lesson.gradient))}};
}

template <bool Across> std::string signedPython(const Settings& settings)
{
    return fmt::format("gradient_{} = np.rint(128 + np.float32({}) * {}).clip(0, 255).astype(np.uint8)",
                       Across ? 'x' : 'y', settings.text(sobelGain), derivativeInPython(settings, Across));
}

Explanation explainDirection(const Probe& probe)
{
    const Gradient gradient = GradientLesson(probe).gradient;
    const float turns = turnsOf(static_cast<float>(gradient.x), static_cast<float>(gradient.y));
    const auto magnitude = Magnitude::from(probe.settings);
    const Colour colour = HueShade{magnitude}(gradient);
    return {&directionView,
            {},
            {fmt::format("hue = atan2({}, {})", gradient.y, gradient.x),
             fmt::format("= {:.0f}°", 360 * turns), fmt::format("value = {}", magnitude(gradient)),
             fmt::format("→ R {} G {} B {}", colour.r, colour.g, colour.b)}};
}

std::string directionPython(const Settings& settings)
{
    return magnitudeInPython(settings, "value") +
           "\nhue = np.degrees(np.arctan2(gy, gx)) % 360"
           "\nhsv = np.dstack([hue, np.ones_like(hue), value]).astype(np.float32)"
           "\ndirection = np.rint(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)).astype(np.uint8)";
}

} // namespace

Legend directionLegend(const Settings& /*settings*/)
{
    return {[](float x, float y) {
                return colourOfHue(turnsOf(x, y), 255 * std::min(1.0F, 2 * std::hypot(x, y)));
            },
            "brighter"};
}

Filter gradientXFilter()
{
    return {
        .title = "Gradient x",
        .params = {&sobelOperator, &sobelGain},
        .views = {&gradientXView},
        .inputs = readsBlurred,
        .explain = explainSigned<true>,
        .python = signedPython<true>,
        .makeCpuPass = makeCpuGradientX,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaGradientX),
    };
}

Filter gradientYFilter()
{
    return {
        .title = "Gradient y",
        .params = {&sobelOperator, &sobelGain},
        .views = {&gradientYView},
        .inputs = readsBlurred,
        .explain = explainSigned<false>,
        .python = signedPython<false>,
        .makeCpuPass = makeCpuGradientY,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaGradientY),
    };
}

Filter directionFilter()
{
    return {
        .title = "Direction",
        .params = {&sobelOperator, &sobelNorm, &sobelGain},
        .views = {&directionView},
        .workspaces = {{"Gradients", {&blurredView, &gradientXView, &gradientYView, &directionView}}},
        .inputs = readsBlurred,
        .explain = explainDirection,
        .python = directionPython,
        .makeCpuPass = makeCpuDirection,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaDirection),
    };
}

} // namespace kernelcam
