#include "cpu/cpu_runner.h"
#include "filters/combine/combine_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuCombine()
{
    return std::make_unique<CombinePass<CpuRunner>>();
}

} // namespace kernelcam
