#pragma once

#include "core/pass.h"

// These settings choose a method of background subtraction, and say how fast it learns.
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
    .help = "Lets a blob fade at the usual rate if the background's pattern shows through it, as in a patch "
            "of sun.",
    .type = ParamType::Switch,
    .initial = false,
    .appliesWhen = withGaussians,
    .isIdle = [](const Settings& settings) { return settings.number(motionPatience) == 1; },
    .actsAsItLearns = true,
};

} // namespace kernelcam
