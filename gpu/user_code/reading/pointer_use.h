#pragma once

#include "user_code/reading/parameters.h"

namespace kernelcam {

// Notes whether a kernel's body reads and writes through a pointer. It follows copies of the pointer, but not
// calls, so one that is only passed on counts as read.
void findUseOf(Parameter& pointer, TokenSpan body);

} // namespace kernelcam
