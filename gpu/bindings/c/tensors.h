#pragma once

#include "cuda/callers_gpu.h"
#include <dlpack/dlpack.h>

namespace kernelcam {

// Borrows a tensor's pixels, which must be on a GPU. Throws UsageError.
StridedImage imageOfTensor(const DLTensor& tensor);

// The tensor shares the image until its deleter is called.
DLManagedTensor* tensorOfImage(const Image& image, int gpu);

} // namespace kernelcam
