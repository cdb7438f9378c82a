#include "cpu/cpu_runner.h"
#include "filters/levels/levels_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuLevels()
{
    return std::make_unique<LevelsPass<CpuRunner>>();
}

} // namespace kernelcam
