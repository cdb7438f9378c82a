#pragma once

#include "core/image_view.h"

#include <string>

namespace kernelcam {

// A plane of vectors as a Middlebury .flo file.
std::string encodeFlo(const ImageView& vectors);

} // namespace kernelcam
