#pragma once

#include "core/pass.h"

// Canny's method finds thin edges. They are the ridges of the gradient that are strong, or are joined to a
// strong one.
namespace kernelcam {

std::string cannyDetail(const Settings& settings);

inline constexpr View cannyView{
    .name = "canny",
    .title = "Canny",
    .help = "The edges of its input, one pixel wide.",
    .detail = cannyDetail,
};

inline constexpr Param cannyInput = mainInput("canny.input", InputForm::Grey, "blurred");

inline constexpr double steepestGradient = 2040;

inline constexpr Param cannyLow{
    .key = "canny.low",
    .label = "Low",
    .help = "An edge goes on for as long as |gx| + |gy| stays above this. If this is set above the high "
            "threshold, the two change places.",
    .initial = 50.0,
    .min = 0,
    .max = steepestGradient,
    .scale = NumberScale::Quadratic,
};

inline constexpr Param cannyHigh{
    .key = "canny.high",
    .label = "High",
    .help = "An edge is kept only if |gx| + |gy| is above this somewhere along it.",
    .initial = 150.0,
    .min = 0,
    .max = steepestGradient,
    .scale = NumberScale::Quadratic,
};

Filter cannyFilter();

} // namespace kernelcam
