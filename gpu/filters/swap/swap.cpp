#include "filters/swap/swap.h"

#include "core/filter.h"
#include "filters/swap/swap_pass.h"

namespace kernelcam {

Filter swapFilter()
{
    return {
        .name = "swap-rb",
        .title = "Swap R/B",
        .group = "Kernel",
        .help = "Exchanges red and blue.",
        .passes = {{
            .title = "Swap",
            .reads = {&swapInput},
            .views = {&swapView},
            .python =
                [](const Settings&) { return std::string("$out = cv2.cvtColor($in, cv2.COLOR_BGR2RGB)"); },
            .makeCpuPass = makeCpuSwap,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<SwapPass>),
        }},
    };
}

} // namespace kernelcam
