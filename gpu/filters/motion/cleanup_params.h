#pragma once

#include "filters/motion/motion_params.h"

// These settings clean and draw the mask, whichever method has made it.
namespace kernelcam {

inline constexpr Param motionCleanup{
    .key = "motion.cleanup",
    .label = "Clean up",
    .help = "Despeckles and closes the method's mask, fills its holes, and drops small blobs.",
    .type = ParamType::Switch,
    .initial = false,
};

inline constexpr Condition whileCleaning{&motionCleanup, switchedOn};

inline constexpr Param motionDespeckle{
    .key = "motion.despeckle",
    .label = "Despeckle",
    .help = "The side of a median filter that removes stray pixels.",
    .initial = 3.0,
    .min = 0,
    .max = maxMaskWindow,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
    .zeroMeans = "off",
    .appliesWhen = whileCleaning,
};

inline constexpr Param motionClosing{
    .key = "motion.closing",
    .label = "Close gaps",
    .help = "Gaps narrower than this are closed.",
    .initial = 5.0,
    .min = 0,
    .max = maxMaskWindow,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
    .zeroMeans = "off",
    .appliesWhen = whileCleaning,
};

inline constexpr Param motionHoles{
    .key = "motion.fill_holes",
    .label = "Fill holes",
    .help = "Fills whatever a blob encloses.",
    .type = ParamType::Switch,
    .initial = true,
    .appliesWhen = whileCleaning,
};

inline constexpr Param motionArea{
    .key = "motion.min_area",
    .label = "Smallest blob",
    .help = "Blobs with fewer pixels are dropped.",
    .initial = 15.0,
    .min = 0,
    .max = 10000,
    .scale = NumberScale::Quadratic,
    .unit = "px",
    .zeroMeans = "off",
    .appliesWhen = whileCleaning,
};

inline constexpr Param motionSteady{
    .key = "motion.steady",
    .label = "Ignore shakes and light",
    .help = "Follows a camera that shakes or is knocked, and learns the scene again at once when its light "
            "jumps.",
    .type = ParamType::Switch,
    .initial = true,
    .appliesWhen = whileCleaning,
    .isIdle = [](const Settings& settings) { return !settings.applies(motionPatience); },
};

inline bool isSteadied(const Settings& settings)
{
    // A rate of 0 asks for the first frame to be kept as the background, whatever comes.
    return settings.isOn(motionCleanup) && settings.isOn(motionSteady) && settings.applies(motionPatience) &&
           settings.unlessAutomatic(motionRate) != 0.0;
}

inline constexpr Param overlayArea{
    .key = "overlay.min_area",
    .label = "Smallest boxed blob",
    .help = "Blobs with fewer pixels are tinted, but get no box.",
    .initial = 40.0,
    .min = 1,
    .max = 10000,
    .scale = NumberScale::Logarithmic,
    .unit = "px",
};

} // namespace kernelcam
