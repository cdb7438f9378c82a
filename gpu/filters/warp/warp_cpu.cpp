#include "cpu/cpu_runner.h"
#include "filters/warp/warp_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuWarp()
{
    return std::make_unique<WarpPass<CpuRunner>>();
}

} // namespace kernelcam
