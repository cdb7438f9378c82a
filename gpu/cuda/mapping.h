#pragma once

#include "core/image.h"

namespace kernelcam {

// Returns the address that the current GPU knows a buffer by. Its pages are pinned and mapped on first use,
// and stay so for as long as it lives. The result is null if the system will pin no more.
std::uint8_t* mapToDevice(HostBuffer& buffer);

// Does the same for a pooled image. The result has no planes if the system will pin no more.
ImageView mapToDevice(const Image& image);

} // namespace kernelcam
