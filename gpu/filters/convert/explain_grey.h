#pragma once

#include "core/explanation.h"

namespace kernelcam {

Explanation explainGreyOf(Colour colour);

} // namespace kernelcam
