#include "cpu/cpu_runner.h"
#include "filters/gradients/gradients_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuGradientX()
{
    return std::make_unique<GradientXPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuGradientY()
{
    return std::make_unique<GradientYPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuDirection()
{
    return std::make_unique<DirectionPass<CpuRunner>>();
}

} // namespace kernelcam
