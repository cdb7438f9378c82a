#pragma once

#include "core/pass.h"

// These are the settings of background subtraction. Each method's defaults are OpenCV's.
namespace kernelcam {

inline constexpr Param motionInput = mainInput("motion.input", InputForm::Colour);

enum class MotionMethod : std::uint8_t { Mog2, Mog, Gmg, Fgd };

inline constexpr std::array<std::string_view, 4> motionMethods{"mog2", "mog", "gmg", "fgd"};
inline constexpr std::array<std::string_view, 4> motionMethodTitles{"MOG2", "MOG", "GMG", "FGD"};
inline constexpr Param motionMethod{
    .key = "motion.method",
    .label = "Method",
    .help = "How the background is modelled. The Methods workspace shows all four on the same frames.",
    .type = ParamType::Choice,
    .initial = "mog2",
    .choices = motionMethods,
    .choiceTitles = motionMethodTitles,
};

inline constexpr Condition withMog2{&motionMethod, std::span(motionMethods).subspan(0, 1)};
inline constexpr Condition withMog{&motionMethod, std::span(motionMethods).subspan(1, 1)};
inline constexpr Condition withGmg{&motionMethod, std::span(motionMethods).subspan(2, 1)};
inline constexpr Condition withFgd{&motionMethod, std::span(motionMethods).subspan(3, 1)};
inline constexpr Condition withGaussians{&motionMethod, std::span(motionMethods).first(2)};

inline constexpr int mostGaussians = 5;
inline constexpr int maxMaskWindow = 15; // MaskEditor's median counts a column in four bits.

inline constexpr Param motionRate{
    .key = "motion.learning_rate",
    .label = "Learning rate",
    .help = "How much each frame counts. Auto is the method's own schedule, and 0 freezes the model.",
    .initial = automaticValue,
    .min = 0,
    .max = 1,
    .decimals = 4,
    .scale = NumberScale::Quadratic,
    .unit = "/frame",
    .actsAsItLearns = true,
};

inline bool hasFixedRate(const Settings& settings)
{
    return settings.unlessAutomatic(motionRate).has_value();
}

inline constexpr Param motionPatience{
    .key = "motion.patience",
    .label = "Patience",
    .help = "How many times longer a thing that has stopped takes to fade into the background. 1 is as in "
            "OpenCV.",
    .initial = 1.0,
    .min = 1,
    .max = 200,
    .scale = NumberScale::Logarithmic,
    .unit = "×",
    .appliesWhen = withGaussians,
    .actsAsItLearns = true,
};

inline constexpr Param motionLightFades{
    .key = "motion.light_fades",
    .label = "Let light fade",
    .help =
        "Has no patience with a blob through which the background's pattern shows, such as a patch of sun.",
    .type = ParamType::Switch,
    .initial = false,
    .appliesWhen = withGaussians,
    .isIdle = [](const Settings& settings) { return settings.number(motionPatience) == 1; },
    .actsAsItLearns = true,
};

inline constexpr Param mog2History{
    .key = "mog2.history",
    .label = "History",
    .help = "The learning rate falls to one over this.",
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
    .help =
        "A pixel is background if its squared distance to a mode is below this many of the mode's variances.",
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
    .help = "A pixel within this many variances updates a mode, and any other starts a new one.",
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
    .help = "The heaviest modes, up to this share of the weight, are the background.",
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
    .help = "No mode becomes narrower than this, so a clean picture does not make it touchy.",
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
    .help = "The learning rate falls to one over this.",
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
    .help = "The least standard deviation of a mode. A pixel matches within 2.5 of them.",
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
    .help = "The steadiest modes, up to this share of the weight, are the background.",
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
    .help = "A pixel moves if the probability of that is above this.",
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

inline constexpr Param fgdTolerance{
    .key = "fgd.tolerance",
    .label = "Tolerance",
    .help = "How far a colour may be from an entry, in steps of 2 levels; for a change of colour, of 4.",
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
    .help = "The share of the evidence at which a table is trained, or a new scene is accepted.",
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
