#include "filters/composite/composite.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/composite/composite_pass.h"

namespace kernelcam {

Filter compositeFilter()
{
    return {
        .name = "composite",
        .title = "Composite",
        .group = "Looks",
        .help = "Lays its input over a background, through a soft mask.",
        .passes = {{
            .title = "Composite",
            .reads = {&compositeInput, &compositeMask, &compositeBackground},
            .views = {&compositeView},
            .makeCpuPass = onCpu<CompositePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<CompositePass>),
        }},
    };
}

} // namespace kernelcam
