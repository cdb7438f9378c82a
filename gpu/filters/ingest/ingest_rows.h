#pragma once

#include "core/image_view.h"

namespace kernelcam {

// Converts row y of a frame with SIMD, touching no byte beyond it. `bgr` may be null.
void ingestRow(const ImageView& frame, int y, std::uint8_t* bgr, std::uint8_t* grey);

} // namespace kernelcam
