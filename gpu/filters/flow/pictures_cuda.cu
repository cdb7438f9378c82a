#include "cuda/cuda_runner.cuh"
#include "filters/flow/pictures_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaFlowColours()
{
    return std::make_unique<FlowColoursPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaFlowArrows()
{
    return std::make_unique<FlowArrowsPass<CudaRunner>>();
}

} // namespace kernelcam
