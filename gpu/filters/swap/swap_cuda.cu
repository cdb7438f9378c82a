#include "cuda/cuda_runner.cuh"
#include "filters/swap/swap_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaSwap()
{
    return std::make_unique<SwapPass<CudaRunner>>();
}

} // namespace kernelcam
