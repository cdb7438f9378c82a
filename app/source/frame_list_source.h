#pragma once

#include "source/source.h"
#include <deque>

namespace kernelcam {

// Plays frames that are in memory, once, as a file would be played. There must be at least one.
SourceOpener openerForFrames(std::deque<Frame> frames);

} // namespace kernelcam
