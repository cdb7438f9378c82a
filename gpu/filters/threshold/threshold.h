#pragma once

#include "core/filter.h"

// White where another view is above a level, which Otsu's method can choose.
namespace kernelcam {

inline constexpr View thresholdView{
    .name = "threshold",
    .title = "Threshold",
    .help = "White where its input is above the level, and black elsewhere.",
    .workspace = "Edges",
};

const View* thresholdedView(const Settings& settings);

inline constexpr std::array<std::string_view, 3> thresholdInputs{"grey", "blurred", "sobel"};
inline constexpr Param thresholdInput{
    .key = "threshold.input",
    .label = "Input",
    .help = "The view that is compared with the level.",
    .type = ParamType::Choice,
    .initial = "grey",
    .choices = thresholdInputs,
};

inline constexpr Param thresholdAuto{
    .key = "threshold.auto",
    .label = "Automatic (Otsu)",
    .help = "Picks, for each frame, the level that best splits the histogram in two.",
    .type = ParamType::Switch,
    .initial = false,
};

inline constexpr Param thresholdLevel{
    .key = "threshold.level",
    .label = "Level",
    .help = "Pixels above this become white.",
    .initial = 128.0,
    .min = 0,
    .max = 255,
    .unit = "of 255",
    .appliesWhen = {&thresholdAuto, switchedOff},
    .levelOf = thresholdedView,
};

Filter thresholdFilter();
std::unique_ptr<Pass> makeCpuThreshold();
std::unique_ptr<Pass> makeCudaThreshold();

} // namespace kernelcam
