#include "cpu/cpu_runner.h"
#include "filters/resize/resize_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuResize()
{
    return std::make_unique<ResizePass<CpuRunner>>();
}

} // namespace kernelcam
