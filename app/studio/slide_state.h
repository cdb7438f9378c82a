#pragma once

#include "pipeline/result.h"
#include "show/slide.h"

namespace kernelcam {

class Studio;

// Returns all that is on screen as a slide, except for the source.
Slide slideStateOf(Studio& studio);

// Adds the source to a slide, with its position if it is paused. A live source's frozen frame is saved as an
// image in `folder`, since it cannot be captured again. Throws Error.
void addSourceTo(Slide& slide, Studio& studio, const Result& shown, const Path& folder);

// Makes the window show a slide. Some of that must wait until the slide's source has told its size and its
// rate.
void beginShowing(const Slide& slide, Studio& studio);
void finishShowing(const Slide& slide, Studio& studio);
void showChainOf(const Slide& slide, Studio& studio); // This is one part of beginShowing().

} // namespace kernelcam
