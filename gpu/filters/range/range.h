// Selects pixels by their colour.
#pragma once

#include "core/hsv.h"
#include "core/pass.h"

namespace kernelcam {

inline constexpr View rangeView{
    .name = "range",
    .title = "Colour range",
    .help = "White where the hue, the saturation and the value are all within their ranges.",
};

inline constexpr Param rangeInput = mainInput("range.input", InputForm::Colour);

inline constexpr Param rangeHue{
    .key = "range.hue",
    .label = "Hue",
    .help =
        "Which colours: 0 is red, 60 green and 120 blue. It wraps round if LOW is above HIGH, as red needs.",
    .type = ParamType::Range,
    .initial = "0..179",
    .max = hueCount - 1,
    .scale = NumberScale::Hue,
};

inline constexpr Param rangeSaturation{
    .key = "range.saturation",
    .label = "Saturation",
    .help = "How vivid: 0 is a grey, and 255 a pure colour.",
    .type = ParamType::Range,
    .initial = "0..255",
    .max = 255,
};

inline constexpr Param rangeValue{
    .key = "range.value",
    .label = "Value",
    .help = "How bright: the greatest of red, green and blue.",
    .type = ParamType::Range,
    .initial = "0..255",
    .max = 255,
};

struct ColourBounds {
    Hsv low;
    Hsv high;

    static ColourBounds from(const Settings& settings);

    KERNELCAM_HOST_DEVICE bool holdsHue(int hue) const
    {
        const int past = hue - low.hue;
        const int width = high.hue - low.hue;
        return (past < 0 ? past + hueCount : past) <= (width < 0 ? width + hueCount : width);
    }

    KERNELCAM_HOST_DEVICE bool hold(Hsv colour) const
    {
        // A difference is negative if a bound is broken, and that makes the OR of them all negative.
        const int signs = (colour.saturation - low.saturation) | (high.saturation - colour.saturation) |
                          (colour.value - low.value) | (high.value - colour.value) |
                          (holdsHue(colour.hue) ? 0 : -1);
        return signs >= 0;
    }
};

// See Filter::pickColours.
Assignments pickRange(const Settings& settings, std::span<const Colour> picked, bool adds);

Filter rangeFilter();

std::unique_ptr<Pass> makeCpuRange();
std::unique_ptr<Pass> makeCudaRange();

} // namespace kernelcam
