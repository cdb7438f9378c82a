#include "cuda/cuda_runner.cuh"
#include "filters/convert/convert_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaToGrey()
{
    return std::make_unique<ToGreyPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaToColour()
{
    return std::make_unique<ToColourPass<CudaRunner>>();
}

} // namespace kernelcam
