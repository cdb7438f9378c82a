#include "filters/range/range.h"

#include "core/explanation.h"
#include "core/filter.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainRange(const Probe& probe)
{
    const auto [b, g, r] = probe.colour();
    const Hsv colour = hsvOf(b, g, r);
    const auto bounds = ColourBounds::from(probe.settings);
    const auto line = [&](char letter, int number, bool isIn, const Param& param) {
        return fmt::format("{} {} {} {}", letter, number, isIn ? "in" : "not in", probe.settings.text(param));
    };
    return {{},
            {fmt::format("R {} G {} B {}", r, g, b),
             line('H', colour.hue, bounds.holdsHue(colour.hue), rangeHue),
             line('S', colour.saturation,
                  colour.saturation >= bounds.low.saturation && colour.saturation <= bounds.high.saturation,
                  rangeSaturation),
             line('V', colour.value, colour.value >= bounds.low.value && colour.value <= bounds.high.value,
                  rangeValue),
             fmt::format("→ {}", whiteIf(bounds.hold(colour)))}};
}

std::string rangePython(const Settings& settings)
{
    const auto bounds = ColourBounds::from(settings);
    const auto hues = [&](int low, int high) {
        return fmt::format("cv2.inRange(hsv, ({}, {}, {}), ({}, {}, {}))", low, bounds.low.saturation,
                           bounds.low.value, high, bounds.high.saturation, bounds.high.value);
    };
    return "hsv = cv2.cvtColor($in, cv2.COLOR_BGR2HSV)\n$out = " +
           (bounds.low.hue <= bounds.high.hue
                ? hues(bounds.low.hue, bounds.high.hue)
                : hues(bounds.low.hue, hueCount - 1) + " | " + hues(0, bounds.high.hue));
}

} // namespace

ColourBounds ColourBounds::from(const Settings& settings)
{
    const std::array ranges{settings.range(rangeHue), settings.range(rangeSaturation),
                            settings.range(rangeValue)};
    const auto ends = [&](double Interval::* end) {
        return Hsv{static_cast<int>(ranges[0].*end), static_cast<int>(ranges[1].*end),
                   static_cast<int>(ranges[2].*end)};
    };
    return {ends(&Interval::low), ends(&Interval::high)};
}

Filter rangeFilter()
{
    return {
        .name = "range",
        .title = "Colour range",
        .group = "Detect",
        .help = "Makes white whatever has a chosen colour, and the rest black.",
        .passes = {{
            .title = "Colour range",
            .reads = {&rangeInput},
            .params = {&rangeHue, &rangeSaturation, &rangeValue},
            .views = {&rangeView},
            .streamsInput = [](const Settings&) { return true; },
            .makesPackedMask = true,
            .explain = explainRange,
            .python = rangePython,
            .makeCpuPass = makeCpuRange,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaRange),
        }},
        .pickColours = pickRange,
    };
}

} // namespace kernelcam
