#pragma once

#include "core/pass.h"

// These passes convert between colour and grey.
namespace kernelcam {

inline constexpr View madeGreyView{
    .name = "grey",
    .title = "Grey",
    .help = "The brightness of its input.",
};

inline constexpr View madeColourView{
    .name = "colour",
    .title = "Colour",
    .help = "Its grey input, in all three channels.",
    .format = PixelFormat::Bgr,
};

inline constexpr Param greyInput = mainInput("grey.input", InputForm::Colour);

// The engine puts one of these before a step whose input has the wrong form.
PassInfo greyConversion();
PassInfo colourConversion();

// This filter is the conversion to grey, as a step whose view can be seen.
Filter greyFilter();

} // namespace kernelcam
