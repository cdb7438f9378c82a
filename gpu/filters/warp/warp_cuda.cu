#include "cuda/cuda_runner.cuh"
#include "filters/warp/warp_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaWarp()
{
    return std::make_unique<WarpPass<CudaRunner>>();
}

} // namespace kernelcam
