#pragma once

#include "filters/masks/bit_mask.h"
#include "filters/range/range.h"

namespace kernelcam {

// Sets some rows of the mask from a padded plane of BGR, with the widest vectors that the processor has.
void selectColoursInRows(Plane colours, const ColourBounds& bounds, BitMask mask, int top, int bottom);

} // namespace kernelcam
