#pragma once

#include "core/filter.h"

namespace kernelcam {

inline constexpr View medianView{
    .name = "median",
    .title = "Median",
    .help = "The middle one of the grey levels around each pixel, which removes specks and keeps edges.",
    .workspace = "Kernel",
};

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
std::unique_ptr<Pass> makeCpuMedian();
std::unique_ptr<Pass> makeCudaMedian();

} // namespace kernelcam
