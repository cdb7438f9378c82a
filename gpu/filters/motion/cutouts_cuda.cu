#include "cuda/cuda_runner.cuh"
#include "filters/motion/cutouts_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaForeground()
{
    return std::make_unique<ForegroundPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaOverlay()
{
    return std::make_unique<OverlayPass<CudaRunner>>();
}

} // namespace kernelcam
