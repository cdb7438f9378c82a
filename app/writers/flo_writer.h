#pragma once

#include "core/image_view.h"

#include <string>

namespace kernelcam {

// Encodes a plane of vectors as a Middlebury .flo file.
std::string encodeFlo(const ImageView& vectors);

} // namespace kernelcam
