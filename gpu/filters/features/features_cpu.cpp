#include "cpu/cpu_runner.h"
#include "filters/features/features_pass.h"
#include "filters/features/match_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuFeatures()
{
    return std::make_unique<FeaturesPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuMatch()
{
    return std::make_unique<MatchPass<CpuRunner>>();
}

} // namespace kernelcam
