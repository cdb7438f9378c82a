#include "cpu/cpu_runner.h"
#include "filters/adaptive/adaptive_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuAdaptive()
{
    return std::make_unique<AdaptivePass<CpuRunner>>();
}

} // namespace kernelcam
