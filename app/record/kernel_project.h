#pragma once

#include "chain/step.h"
#include "common/files.h"

namespace kernelcam {

// Writes a CMake project that runs a code step's kernel on a webcam, with only CUDA and OpenCV. The sliders
// are fixed where they stand. `folder` must not exist yet. Throws Error.
void exportKernelProject(const Step& step, const Path& folder);

} // namespace kernelcam
