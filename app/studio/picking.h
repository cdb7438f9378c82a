#pragma once

#include "chain/edit.h"
#include "core/shapes.h"
#include "pipeline/result.h"

namespace kernelcam {

// The part of the picture that the user has pointed at, for a step that has Filter::pickColours.
struct Pick {
    std::string step;
    Rectangle box;
    int margin; // So many pixels around the box count too, since a single pixel may be noise.
    bool adds;  // What is selected already stays so.
};

// The settings that make the chain find things like that one: its colours, and a least area that leaves out
// the scraps of those colours on other things. They are empty if the result lacks the step's input.
std::vector<Edit::Setting> settingsFor(const Pick& pick, const Chain& chain, const Result& shown);

// Saves a box of what the step reads in that result, and gives the file's path. Throws Error.
std::string cutOutReference(const Step& step, const Rectangle& box, const Result& shown);

} // namespace kernelcam
