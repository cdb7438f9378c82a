#include "cpu/cpu_runner.h"
#include "filters/median/median_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuMedian()
{
    return std::make_unique<MedianPass<CpuRunner>>();
}

} // namespace kernelcam
