#include "cpu/cpu_runner.h"
#include "filters/region/region_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuRegion()
{
    return std::make_unique<RegionPass<CpuRunner>>();
}

} // namespace kernelcam
