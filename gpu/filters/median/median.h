#pragma once

#include "core/pass.h"

namespace kernelcam {

std::string medianDetail(const Settings& settings);

inline constexpr View medianView{
    .name = "median",
    .title = "Median",
    .help = "The middle one of the levels around each pixel, which removes specks and keeps edges.",
    .keepsChannels = true,
    .detail = medianDetail,
};

inline constexpr Param medianInput = mainInput("median.input", InputForm::AsItIs, "grey");

inline constexpr Param medianRadius{
    .key = "median.radius",
    .label = "Radius",
    .help = "1 takes 3x3 pixels, and 2 takes 5x5.",
    .initial = 1.0,
    .min = 1,
    .max = 2,
    .unit = "px",
};

Filter medianFilter();

} // namespace kernelcam
