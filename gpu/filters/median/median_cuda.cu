#include "cuda/cuda_runner.cuh"
#include "filters/median/median_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaMedian()
{
    return std::make_unique<MedianPass<CudaRunner>>();
}

} // namespace kernelcam
