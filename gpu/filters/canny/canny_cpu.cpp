#include "cpu/cpu_runner.h"
#include "filters/canny/canny_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuCanny()
{
    return std::make_unique<CannyPass<CpuRunner>>();
}

} // namespace kernelcam
