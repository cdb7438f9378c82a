#pragma once

#include "engine/lane.h"

namespace kernelcam {

// Throws CudaError unless the lane gives the CPU's bytes for a small, awkward frame.
void selfTest(Lane& gpuLane, MemoryMode memory);

} // namespace kernelcam
