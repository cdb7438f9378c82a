#include "cuda/cuda_runner.cuh"
#include "filters/features/features_pass.h"
#include "filters/features/match_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaFeatures()
{
    return std::make_unique<FeaturesPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaMatch()
{
    return std::make_unique<MatchPass<CudaRunner>>();
}

} // namespace kernelcam
