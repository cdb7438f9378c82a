#pragma once

#include "chain/step.h"

// The names in the manual, such as `sobel`, `blurred` and `blur.sigma`, belong to the standard steps. A chain
// has each of them, so that those names always mean something. A step of the user's own may take one of the
// names, and the standard step then makes way for it.
namespace kernelcam {

// Says how one standard step is made.
struct Recipe {
    std::string_view name;
    std::string_view filter = name;

    // Several methods stand side by side as steps that share the settings of another, all but for one.
    std::string_view sharesWith{};
    std::string_view fixedKey{};
    std::string_view fixedValue{};
    std::string_view title{};
};

// A standard step has this before its name while another step holds that name.
inline constexpr std::string_view standardPrefix = "standard-";

// Returns the standard steps, followed by the others. It makes any standard step that is missing, and gives
// each the names that are free.
std::vector<Step> withStandardSteps(std::vector<Step> steps);

// Returns the name that the manual gives to a view of a standard step, or nothing if it gives none.
std::string_view standardNameOf(const Step& step, const View& view);

// Returns the view of `standIn` that takes the place of a standard step's view, or null if it has none.
const View* counterpartOf(const View& view, const Step& standard, const Step& standIn);

// Returns the setting that a step does not share, or null if it shares none.
const Param* fixedParamOf(const Step& step);

bool isStandardName(std::string_view name);

// Tells whether no step can have this name, because keys or presets use it for something else.
bool isReservedName(std::string_view name);

} // namespace kernelcam
