#include "cuda/cuda_runner.cuh"
#include "filters/adaptive/adaptive_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaAdaptive()
{
    return std::make_unique<AdaptivePass<CudaRunner>>();
}

} // namespace kernelcam
