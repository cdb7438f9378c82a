#pragma once

#include "painter/stage_layout.h"
#include <QImage>

namespace kernelcam {

// Draws a kernel's code as a picture, for an audience that cannot see the editor. The text shrinks to fit, as
// far as it stays legible.
QImage drawListing(const std::string& code, const StageLayout& layout);

} // namespace kernelcam
