#pragma once

#include "engine/engine.h"

namespace kernelcam {

// Plans a request that has no variants, takes its pictures from `pool`, and has the lane fill them.
Output runLane(Lane& lane, MemoryMode memory, const ImagePool& pool, const Request& request);

} // namespace kernelcam
