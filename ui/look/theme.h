#pragma once

#include "painter/look.h"

// The theme is dark and quiet, so that the pictures stand out.
namespace kernelcam {

void applyTheme();

} // namespace kernelcam
