#pragma once

#include "filters/motion/motion_params.h"

// These are the settings of GMG. Their defaults are OpenCV's.
namespace kernelcam {

inline constexpr Param gmgTraining{
    .key = "gmg.training_frames",
    .label = "Training",
    .help = "The mask is empty while the model learns from this many frames. A change starts it again.",
    .initial = 120.0,
    .min = 0,
    .max = 1000,
    .scale = NumberScale::Quadratic,
    .unit = "frames",
    .appliesWhen = withGmg,
};

inline constexpr Param gmgThreshold{
    .key = "gmg.threshold",
    .label = "Threshold",
    .help = "A pixel is marked as moving if the probability that it moves is above this.",
    .initial = 0.8,
    .min = 0.01,
    .max = 0.99,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = withGmg,
};

inline constexpr Param gmgPrior{
    .key = "gmg.prior",
    .label = "Prior",
    .help = "The probability that any pixel is background.",
    .initial = 0.8,
    .min = 0.01,
    .max = 0.99,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = withGmg,
};

inline constexpr Param gmgLevels{
    .key = "gmg.levels",
    .label = "Levels",
    .help = "How finely each of the three colours is told apart. A change starts the model again.",
    .initial = 16.0,
    .min = 1,
    .max = 255,
    .scale = NumberScale::Logarithmic,
    .unit = "/colour",
    .appliesWhen = withGmg,
};

inline constexpr Param gmgEntries{
    .key = "gmg.entries",
    .label = "Entries",
    .help = "How many colours a pixel remembers, at 8 bytes each. A change starts the model again.",
    .initial = 64.0,
    .min = 1,
    .max = 64,
    .unit = "/pixel",
    .appliesWhen = withGmg,
};

inline constexpr Param gmgSmoothing{
    .key = "gmg.smoothing",
    .label = "Smoothing",
    .help = "The side of the median filter over the mask.",
    .initial = 7.0,
    .min = 0,
    .max = maxMaskWindow,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
    .zeroMeans = "off",
    .appliesWhen = withGmg,
};

} // namespace kernelcam
