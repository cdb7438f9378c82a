#pragma once

#include "painter/look.h"

// Dark and quiet: the pictures are the interface.
namespace kernelcam {

void applyTheme();

} // namespace kernelcam
