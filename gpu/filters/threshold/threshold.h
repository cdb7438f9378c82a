#pragma once

#include "core/pass.h"

// This filter is white where another view is above a level. Otsu's method can choose that level.
namespace kernelcam {

std::string thresholdDetail(const Settings& settings);

inline constexpr View thresholdView{
    .name = "threshold",
    .title = "Threshold",
    .help = "White where its input is above the level, and black elsewhere.",
    .detail = thresholdDetail,
};

inline constexpr Param thresholdInput = mainInput("threshold.input", InputForm::Grey, "grey");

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
    .isLevel = true,
};

inline constexpr Param thresholdInvert{
    .key = "threshold.invert",
    .label = "Invert",
    .help = "Makes white whatever is at or below the level instead, such as ink on paper.",
    .type = ParamType::Switch,
    .initial = false,
};

inline constexpr Quantity otsuLevel{"Otsu's level: {:.0f}", &thresholdLevel};

Filter thresholdFilter();

} // namespace kernelcam
