#pragma once

#include "filters/motion/motion_params.h"

// These are the settings of MOG2 and MOG. Their defaults are OpenCV's.
namespace kernelcam {

inline constexpr int mostGaussians = 5;

inline constexpr Param mog2History{
    .key = "mog2.history",
    .label = "History",
    .help = "Roughly how many frames the model remembers. The learning rate falls to 1 divided by this.",
    .initial = 500.0,
    .min = 1,
    .max = 10000,
    .scale = NumberScale::Logarithmic,
    .unit = "frames",
    .appliesWhen = withMog2,
    .isIdle = hasFixedRate,
    .actsAsItLearns = true,
};

inline constexpr Param mog2Threshold{
    .key = "mog2.threshold",
    .label = "Threshold",
    .help = "A pixel is background if its squared distance to a remembered colour is below this many of that "
            "colour's variances.",
    .initial = 16.0,
    .min = 1,
    .max = 200,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "σ²",
    .appliesWhen = withMog2,
};

inline constexpr Param mog2Match{
    .key = "mog2.match_threshold",
    .label = "Match threshold",
    .help = "A pixel within this many variances of a remembered colour updates that colour. Any other pixel "
            "starts a new one.",
    .initial = 9.0,
    .min = 1,
    .max = 200,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "σ²",
    .appliesWhen = withMog2,
    .actsAsItLearns = true,
};

inline constexpr Param mog2Ratio{
    .key = "mog2.background_ratio",
    .label = "Background share",
    .help = "The most frequent colours count as background, until together they reach this fraction of the "
            "weight.",
    .initial = 0.9,
    .min = 0.05,
    .max = 0.99,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = withMog2,
};

inline constexpr Param mog2LeastVariance{
    .key = "mog2.min_variance",
    .label = "Least variance",
    .help = "No colour's variance falls below this, so a picture without noise does not make the model too "
            "sensitive.",
    .initial = 4.0,
    .min = 1,
    .max = 75,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "levels²",
    .appliesWhen = withMog2,
    .actsAsItLearns = true,
};

inline constexpr Param mog2Modes{
    .key = "mog2.modes",
    .label = "Modes",
    .help = "How many colours a pixel remembers.",
    .initial = 5.0,
    .min = 1,
    .max = mostGaussians,
    .unit = "/pixel",
    .appliesWhen = withMog2,
};

inline constexpr Param mog2Shadows{
    .key = "mog2.shadows",
    .label = "Find shadows",
    .help = "Marks as 127 what is only a darker shade of the background.",
    .type = ParamType::Switch,
    .initial = true,
    .appliesWhen = withMog2,
};

inline constexpr Param mog2ShadowThreshold{
    .key = "mog2.shadow_threshold",
    .label = "Darkest shadow",
    .help = "A shadow keeps at least this share of the background's brightness.",
    .initial = 0.5,
    .min = 0,
    .max = 1,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = withMog2,
    .isIdle = [](const Settings& settings) { return !settings.isOn(mog2Shadows); },
};

inline constexpr Param mogHistory{
    .key = "mog.history",
    .label = "History",
    .help = "Roughly how many frames the model remembers. The learning rate falls to 1 divided by this.",
    .initial = 200.0,
    .min = 1,
    .max = 10000,
    .scale = NumberScale::Logarithmic,
    .unit = "frames",
    .appliesWhen = withMog,
    .isIdle = hasFixedRate,
    .actsAsItLearns = true,
};

inline constexpr Param mogNoise{
    .key = "mog.noise",
    .label = "Noise",
    .help = "The least standard deviation of a remembered colour. A pixel matches within 2.5 standard "
            "deviations.",
    .initial = 15.0,
    .min = 1,
    .max = 60,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "levels",
    .appliesWhen = withMog,
    .actsAsItLearns = true,
};

inline constexpr Param mogRatio{
    .key = "mog.background_ratio",
    .label = "Background share",
    .help =
        "The steadiest colours count as background, until together they reach this fraction of the weight.",
    .initial = 0.7,
    .min = 0.05,
    .max = 0.99,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = withMog,
};

inline constexpr Param mogModes{
    .key = "mog.modes",
    .label = "Modes",
    .help = "How many colours a pixel remembers.",
    .initial = 5.0,
    .min = 1,
    .max = mostGaussians,
    .unit = "/pixel",
    .appliesWhen = withMog,
};

} // namespace kernelcam
