#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View compositeView{
    .name = "composite",
    .title = "Composite",
    .help = "Its input where the mask is white, and the background where it is black.",
    .format = PixelFormat::Bgr,
};

inline constexpr Param compositeInput = mainInput("composite.input", InputForm::Colour);

inline constexpr Param compositeMask{
    .key = "composite.mask",
    .label = "Mask",
    .help = "White keeps the input, black shows the background, and grey mixes them.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Grey,
};

inline constexpr Param compositeBackground{
    .key = "composite.background",
    .label = "Background",
    .help = "The view that lies behind.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Colour,
};

Filter compositeFilter();

} // namespace kernelcam
