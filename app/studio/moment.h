#pragma once

#include "pipeline/result.h"
#include "show/slide.h"

namespace kernelcam {

class Studio;

// All that is on screen, as a slide, but for the source.
Slide momentOf(Studio& studio);

// Adds the source, and its place if it stands still. A live source's frozen frame is saved as an image in
// `folder`, since it cannot be had again. Throws Error.
void addSourceTo(Slide& slide, Studio& studio, const Result& shown, const Path& folder);

// Makes the window show a slide. Some of that must wait until the slide's source has told its size and its
// rate.
void beginShowing(const Slide& slide, Studio& studio);
void finishShowing(const Slide& slide, Studio& studio);

} // namespace kernelcam
