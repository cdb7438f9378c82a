#include "cuda/cuda_runner.cuh"
#include "filters/region/region_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaRegion()
{
    return std::make_unique<RegionPass<CudaRunner>>();
}

} // namespace kernelcam
