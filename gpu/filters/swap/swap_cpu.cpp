#include "cpu/cpu_runner.h"
#include "filters/swap/swap_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuSwap()
{
    return std::make_unique<SwapPass<CpuRunner>>();
}

} // namespace kernelcam
