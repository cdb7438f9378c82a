#pragma once

#include "core/image.h"

namespace kernelcam {

// A pooled image as the current GPU addresses it. Its pages are pinned and mapped on first use,
// and stay so for as long as the pool keeps them. It has no planes if the system will pin no more.
ImageView mapToDevice(const Image& image);

} // namespace kernelcam
