#pragma once

#include "engine/engine.h"

namespace kernelcam {

struct Request {
    const Image& frame;
    const Settings& settings;
    const Views& views;
    Continuity continuity;
    MemoryMode memory;
};

// Plans the request, takes its pictures from `pool`, and has the lane fill them.
Output runLane(Lane& lane, const ImagePool& pool, const Request& request);

} // namespace kernelcam
