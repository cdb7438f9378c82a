#include "cpu/cpu_runner.h"
#include "filters/threshold/threshold_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuThreshold()
{
    return std::make_unique<ThresholdPass<CpuRunner>>();
}

} // namespace kernelcam
