#pragma once

#include "core/image.h"

namespace kernelcam {

// Returns a pooled image at the address that the current GPU knows it by. Its pages are pinned and mapped on
// first use, and stay so for as long as the pool keeps them. The result has no planes if the system will pin
// no more.
ImageView mapToDevice(const Image& image);

} // namespace kernelcam
