#include "cuda/cuda_runner.cuh"
#include "filters/gradients/gradients_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaGradientX()
{
    return std::make_unique<GradientXPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaGradientY()
{
    return std::make_unique<GradientYPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaDirection()
{
    return std::make_unique<DirectionPass<CudaRunner>>();
}

} // namespace kernelcam
