#include "cuda/cuda_runner.cuh"
#include "filters/resize/resize_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaResize()
{
    return std::make_unique<ResizePass<CudaRunner>>();
}

} // namespace kernelcam
