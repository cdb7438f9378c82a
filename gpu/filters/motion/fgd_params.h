#pragma once

#include "filters/motion/motion_params.h"

// These are the settings of FGD. Their defaults are OpenCV's.
namespace kernelcam {

inline constexpr Param fgdTolerance{
    .key = "fgd.tolerance",
    .label = "Tolerance",
    .help = "How far a colour may be from a remembered one, in steps of 2 levels. For a change of colour, "
            "each step is 4 levels.",
    .initial = 2.0,
    .min = 0.5,
    .max = 16,
    .decimals = 1,
    .scale = NumberScale::Logarithmic,
    .unit = "steps",
    .appliesWhen = withFgd,
};

inline constexpr Param fgdThreshold{
    .key = "fgd.threshold",
    .label = "Certainty",
    .help = "The fraction of the evidence at which a pixel's table of colours counts as trained, or a new "
            "scene is accepted.",
    .initial = 0.9,
    .min = 0.5,
    .max = 0.99,
    .decimals = 2,
    .unit = shareUnit,
    .appliesWhen = withFgd,
};

inline constexpr Param fgdTrainingRate{
    .key = "fgd.training_rate",
    .label = "Training rate",
    .help = "The learning rate of a table that is not yet trained.",
    .initial = 0.1,
    .min = 0.01,
    .max = 0.9,
    .decimals = 2,
    .unit = "/frame",
    .appliesWhen = withFgd,
    .actsAsItLearns = true,
};

inline constexpr Param fgdReferenceRate{
    .key = "fgd.reference_rate",
    .label = "Background rate",
    .help = "How fast the background image follows the picture.",
    .initial = 0.1,
    .min = 0,
    .max = 1,
    .decimals = 2,
    .unit = "/frame",
    .appliesWhen = withFgd,
    .actsAsItLearns = true,
};

inline constexpr Param fgdMorphology{
    .key = "fgd.morphology",
    .label = "Opening and closing",
    .help = "The side of the square with which the mask is opened, and then closed.",
    .initial = 3.0,
    .min = 0,
    .max = maxMaskWindow,
    .scale = NumberScale::OddOrZero,
    .unit = "px",
    .zeroMeans = "off",
    .appliesWhen = withFgd,
};

inline constexpr Param fgdArea{
    .key = "fgd.min_area",
    .label = "Smallest box",
    .help = "Blobs whose bounding boxes are smaller are dropped.",
    .initial = 15.0,
    .min = 0,
    .max = 10000,
    .scale = NumberScale::Quadratic,
    .unit = "px",
    .zeroMeans = "off",
    .appliesWhen = withFgd,
};

inline constexpr Param fgdHoles{
    .key = "fgd.fill_holes",
    .label = "Fill holes",
    .help = "Fills what FGD's own blobs enclose.",
    .type = ParamType::Switch,
    .initial = true,
    .appliesWhen = withFgd,
};

} // namespace kernelcam
