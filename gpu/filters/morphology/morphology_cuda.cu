#include "cuda/cuda_runner.cuh"
#include "filters/morphology/morphology_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaMorphology()
{
    return std::make_unique<MorphologyPass<CudaRunner>>();
}

} // namespace kernelcam
