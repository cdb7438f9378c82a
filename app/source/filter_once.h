#pragma once

#include "engine/request.h"

namespace kernelcam {

// Runs one frame of any kind through a chain, on the CPU and aside from the pipeline. Throws Error.
Output filterOnce(const Image& frame, const Chain& chain, const Views& views);

Image bgrOf(const Image& frame);

} // namespace kernelcam
