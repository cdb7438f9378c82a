#include "cpu/cpu_runner.h"
#include "filters/convert/convert_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuToGrey()
{
    return std::make_unique<ToGreyPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuToColour()
{
    return std::make_unique<ToColourPass<CpuRunner>>();
}

} // namespace kernelcam
