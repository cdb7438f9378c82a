#pragma once

#include "user_code/checker/trials.h"

namespace kernelcam {

// Tries the few readings that a file's text leaves open, and returns the one that stays in bounds and writes
// all of its output. The first guess stands unless another is clearly better.
KernelReading bestReading(const KernelFile& file, Trials& trials);

// Returns a size that is not square, and that the last launch's blocks fit exactly.
Size evenSizeFor(const KernelReading& reading);

} // namespace kernelcam
