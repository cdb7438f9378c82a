#include "filters/swap/swap.h"

#include "filters/ingest/ingest.h"

namespace kernelcam {

Filter swapFilter()
{
    return {
        .title = "Swap",
        .views = {&swapView},
        .inputs = [](const Settings&) { return Views{&sourceView}; },
        .python =
            [](const Settings&) { return std::string("swap_rb = cv2.cvtColor(source, cv2.COLOR_BGR2RGB)"); },
        .makeCpuPass = makeCpuSwap,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaSwap),
    };
}

} // namespace kernelcam
