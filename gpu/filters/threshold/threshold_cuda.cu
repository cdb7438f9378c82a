#include "cuda/cuda_runner.cuh"
#include "filters/threshold/threshold_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaThreshold()
{
    return std::make_unique<ThresholdPass<CudaRunner>>();
}

} // namespace kernelcam
