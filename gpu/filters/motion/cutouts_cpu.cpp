#include "cpu/cpu_runner.h"
#include "filters/motion/cutouts_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuForeground()
{
    return std::make_unique<ForegroundPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuOverlay()
{
    return std::make_unique<OverlayPass<CpuRunner>>();
}

} // namespace kernelcam
