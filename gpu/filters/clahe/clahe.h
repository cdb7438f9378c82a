#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View claheView{
    .name = "clahe",
    .title = "Local contrast",
    .help = "Its input, with each part's brightness spread over the whole range.",
    .format = PixelFormat::Bgr,
    .keepsChannels = true,
};

inline constexpr Param claheInput = mainInput("clahe.input", InputForm::AsItIs);

inline constexpr Param claheLimit{
    .key = "clahe.limit",
    .label = "Limit",
    .help = "Contrast is raised by at most about this factor, which keeps noise down.",
    .initial = 2.0,
    .max = 40,
    .decimals = 1,
    .scale = NumberScale::Quadratic,
    .unit = "×",
    .zeroMeans = "none",
};

inline constexpr Param claheTiles{
    .key = "clahe.tiles",
    .label = "Tiles",
    .help = "The picture is equalised in this many parts each way.",
    .initial = 8.0,
    .min = 1,
    .max = 32,
};

Filter claheFilter();

} // namespace kernelcam
