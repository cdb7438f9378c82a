#include "filters/backdrop/backdrop.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/backdrop/backdrop_pass.h"

namespace kernelcam {

Filter backdropFilter()
{
    return {
        .name = "backdrop",
        .title = "Backdrop",
        .group = "Looks",
        .help = "Blurs a background strongly, without smearing what is in front into it.",
        .passes = {{
            .title = "Backdrop",
            .reads = {&backdropInput, &backdropMask},
            .params = {&backdropStrength},
            .views = {&backdropView},
            .makeCpuPass = onCpu<BackdropPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<BackdropPass>),
        }},
        .costliest = {{"0.5", "strength=0.5"}},
    };
}

} // namespace kernelcam
