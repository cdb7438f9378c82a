#include "cuda/cuda_runner.cuh"
#include "filters/levels/levels_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaLevels()
{
    return std::make_unique<LevelsPass<CudaRunner>>();
}

} // namespace kernelcam
