#pragma once

#include "pipeline/result.h"

namespace kernelcam {

// Fills in a result's comparison: each visible view that both chains have, with A left of the wipe and B
// right of it.
void wipeViews(Result& result, double share, const ImagePool& pool);

} // namespace kernelcam
