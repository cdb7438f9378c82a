#pragma once

#include "core/image.h"

namespace kernelcam {

// A pooled image as the current GPU addresses it. Its pages are pinned and mapped on first use,
// and stay so for as long as the pool keeps them.
ImageView mapToDevice(const Image& image);

std::size_t pinnedBytes();

} // namespace kernelcam
