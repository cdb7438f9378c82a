#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View keyView{
    .name = "key",
    .title = "Colour key",
    .help = "Black where the picture is near the key's colour, and white where it is far from it.",
};

inline constexpr Param keyInput = mainInput("key.input", InputForm::Colour);

std::string normaliseKeyColour(std::string_view typed);
Colour keyColourOf(const Settings& settings);

inline constexpr std::array<std::string_view, 3> usualKeyColours{"#00b140", "#00ff00", "#0047bb"};
inline constexpr Param keyColour{
    .key = "key.colour",
    .label = "Colour",
    .help = "The colour to leave out. In the window, click it in the picture.",
    .type = ParamType::Text,
    .initial = usualKeyColours[0],
    .choices = usualKeyColours,
    .accepts = "#RRGGBB, or R,G,B from 0 to 255",
    .normalise = normaliseKeyColour,
};

inline constexpr Param keyTolerance{
    .key = "key.tolerance",
    .label = "Tolerance",
    .help = "Colours this near are left out wholly. A difference of brightness counts a quarter as much as "
            "one of tint.",
    .initial = 40.0,
    .max = 255,
    .unit = "of 255",
};

inline constexpr Param keySoftness{
    .key = "key.softness",
    .label = "Softness",
    .help = "The mask fades to white over this much more.",
    .initial = 20.0,
    .max = 255,
    .unit = "of 255",
};

Filter keyFilter();

} // namespace kernelcam
