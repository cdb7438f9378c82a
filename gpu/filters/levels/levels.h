#pragma once

#include "core/pass.h"

namespace kernelcam {

PixelFormat formatOfLevels(const Settings& settings, std::span<const PixelFormat> inputs);

inline constexpr View levelsView{
    .name = "levels",
    .title = "Levels",
    .help = "Its input, with each level replaced by another, or by a false colour.",
    .format = PixelFormat::Bgr,
    .chooseFormat = formatOfLevels,
};

inline constexpr Param levelsInput = mainInput("levels.input", InputForm::AsItIs);

inline constexpr Param levelsRange{
    .key = "levels.range",
    .label = "Range",
    .help = "The levels that become black and white. Those between them are stretched.",
    .type = ParamType::Range,
    .initial = "0..255",
    .max = 255,
};

inline constexpr Param levelsGamma{
    .key = "levels.gamma",
    .label = "Gamma",
    .help = "Above 1 it brightens the middle tones: a stretched level from 0 to 1 is raised to the power 1 / "
            "gamma.",
    .initial = 1.0,
    .min = 0.1,
    .max = 10,
    .decimals = 2,
    .scale = NumberScale::Logarithmic,
    .unit = "γ",
};

inline constexpr Param levelsInvert{
    .key = "levels.invert",
    .label = "Invert",
    .help = "Swaps dark and light, after the stretch and the gamma.",
    .type = ParamType::Switch,
    .initial = false,
};

inline constexpr std::array<std::string_view, 4> colourMapNames{"none", "heat", "rainbow", "cold-warm"};
inline constexpr Param levelsColours{
    .key = "levels.colours",
    .label = "False colours",
    .help = "Shows each level as a colour. A colour input is turned to grey first.",
    .type = ParamType::Choice,
    .initial = "none",
    .choices = colourMapNames,
};

// Says what each level becomes. Without false colours, an entry's three channels are equal.
using LevelTable = std::array<Colour, levelCount>;
LevelTable levelTableOf(const Settings& settings);

inline bool hasFalseColours(const Settings& settings)
{
    return settings.choice<int>(levelsColours) > 0;
}

Filter levelsFilter();

} // namespace kernelcam
