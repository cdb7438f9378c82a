#pragma once

#include "chain/edit.h"
#include "params/shapes.h"
#include "pipeline/result.h"

namespace kernelcam {

// A pick is the part of the picture that the user has pointed at, for a step that has Filter::pickColours.
struct Pick {
    std::string step;
    Rectangle box;
    int margin; // So many pixels around the box count too, since a single pixel may be noise.
    bool adds;  // If this is set, the colours that are already selected stay selected.
};

// Returns the settings that make the chain find objects like the picked one. They are its colours, and a
// least area that leaves out scraps of those colours on other objects. There are none if the result lacks the
// step's input.
std::vector<Edit::Setting> settingsFor(const Pick& pick, const Chain& chain, const Result& shown);

// Saves a box of what the step reads in that result, and gives the file's path. Throws Error.
std::string cutOutReference(const Step& step, const Rectangle& box, const Result& shown);

} // namespace kernelcam
