#pragma once

#include "filters/masks/bit_mask.h"

namespace kernelcam {

// Cuts round things that touch apart, by clearing a line of pixels across each narrow neck. The mask is on
// the host.
void splitTouching(const BitMask& mask);

} // namespace kernelcam
