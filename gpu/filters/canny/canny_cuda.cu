#include "cuda/cuda_runner.cuh"
#include "filters/canny/canny_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaCanny()
{
    return std::make_unique<CannyPass<CudaRunner>>();
}

} // namespace kernelcam
