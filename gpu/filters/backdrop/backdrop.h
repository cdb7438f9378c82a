#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View backdropView{
    .name = "backdrop",
    .title = "Backdrop",
    .help = "Its input, blurred from only those pixels where the mask is black.",
    .format = PixelFormat::Bgr,
};

inline constexpr Param backdropInput = mainInput("backdrop.input", InputForm::Colour);

inline constexpr Param backdropMask{
    .key = "backdrop.mask",
    .label = "Leave out",
    .help = "What is white in this view lends no colour to the blur.",
    .type = ParamType::Input,
    .initial = "",
    .form = InputForm::Grey,
};

inline constexpr Param backdropStrength{
    .key = "backdrop.strength",
    .label = "Blur",
    .help = "The blur's sigma, as a share of the picture's height.",
    .initial = 2.0,
    .min = 0.5,
    .max = 10,
    .decimals = 1,
    .unit = "%",
};

Filter backdropFilter();

} // namespace kernelcam
