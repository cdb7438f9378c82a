#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View colourView{
    .name = "colour",
    .title = "Colour",
    .help = "Its input, with its colours adjusted.",
    .format = PixelFormat::Bgr,
};

inline constexpr Param colourInput = mainInput("colour.input", InputForm::Colour);

inline constexpr Param colourBrightness{
    .key = "colour.brightness",
    .label = "Brightness",
    .help = "This is added to every channel.",
    .initial = 0.0,
    .min = -255,
    .max = 255,
    .unit = "of 255",
};

inline constexpr Param colourContrast{
    .key = "colour.contrast",
    .label = "Contrast",
    .help = "Multiplies each channel's distance from mid grey.",
    .initial = 1.0,
    .max = 4,
    .decimals = 2,
    .unit = "×",
};

inline constexpr Param colourSaturation{
    .key = "colour.saturation",
    .label = "Saturation",
    .help = "Multiplies each channel's distance from the pixel's grey.",
    .initial = 1.0,
    .max = 4,
    .decimals = 2,
    .unit = "×",
};

inline constexpr Param colourWarmth{
    .key = "colour.warmth",
    .label = "Warmth",
    .help = "At 1, red gains a quarter and blue loses a quarter.",
    .initial = 0.0,
    .min = -1,
    .max = 1,
    .decimals = 2,
    .unit = shareUnit,
};

// The four settings come to one matrix and one offset. Warmth acts first, then saturation, and brightness
// last.
struct ColourTransform {
    std::array<std::array<float, 3>, 3> rows;
    float offset;

    static ColourTransform from(const Settings& settings);
};

Filter colourFilter();

} // namespace kernelcam
