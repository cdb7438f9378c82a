#include "cpu/cpu_runner.h"
#include "filters/flow/pictures_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuFlowColours()
{
    return std::make_unique<FlowColoursPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuFlowArrows()
{
    return std::make_unique<FlowArrowsPass<CpuRunner>>();
}

} // namespace kernelcam
