#include "filters/bilateral/bilateral.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/bilateral/bilateral_pass.h"

namespace kernelcam {

Filter bilateralFilter()
{
    return {
        .name = "bilateral",
        .title = "Bilateral",
        .group = "Looks",
        .help = "Smooths noise and skin, and keeps edges sharp.",
        .passes = {{
            .title = "Bilateral",
            .reads = {&bilateralInput},
            .params = {&bilateralRadius, &bilateralSigma, &bilateralColourSigma},
            .views = {&bilateralView},
            .makeCpuPass = onCpu<BilateralPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<BilateralPass>),
        }},
        .costliest = {{"15", "radius=15"}},
    };
}

} // namespace kernelcam
