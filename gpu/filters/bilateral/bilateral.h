#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View bilateralView{
    .name = "bilateral",
    .title = "Bilateral",
    .help = "Its input, averaged only with the neighbours of a similar colour.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
};

inline constexpr Param bilateralInput = mainInput("bilateral.input", InputForm::AsItIs);

inline constexpr Param bilateralRadius{
    .key = "bilateral.radius",
    .label = "Radius",
    .help = "Neighbours within this distance count.",
    .initial = 3.0,
    .min = 1,
    .max = 15,
    .unit = "px",
};

inline constexpr Param bilateralSigma{
    .key = "bilateral.sigma",
    .label = "Sigma",
    .help = "A neighbour's weight falls with its distance, as a Gaussian of this width.",
    .initial = 3.0,
    .min = 0.5,
    .max = 20,
    .decimals = 1,
    .unit = "px",
};

inline constexpr Param bilateralColourSigma{
    .key = "bilateral.colour-sigma",
    .label = "Colour sigma",
    .help = "It falls likewise with the sum of the differences of its channels.",
    .initial = 30.0,
    .min = 1,
    .max = 255,
    .decimals = 1,
    .unit = "of 255",
};

Filter bilateralFilter();

} // namespace kernelcam
