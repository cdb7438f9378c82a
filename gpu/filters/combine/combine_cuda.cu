#include "cuda/cuda_runner.cuh"
#include "filters/combine/combine_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaCombine()
{
    return std::make_unique<CombinePass<CudaRunner>>();
}

} // namespace kernelcam
