#include "cuda/cuda_runner.cuh"
#include "render/renderer.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaRendering()
{
    return std::make_unique<RenderingPass<CudaRunner>>();
}

} // namespace kernelcam
