#include "filters/clahe/clahe.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/clahe/clahe_pass.h"

namespace kernelcam {

Filter claheFilter()
{
    return {
        .name = "clahe",
        .title = "Local contrast",
        .group = "Looks",
        .help = "Brings out detail in dim and bright parts alike (CLAHE).",
        .passes = {{
            .title = "Local contrast",
            .reads = {&claheInput},
            .params = {&claheLimit, &claheTiles},
            .views = {&claheView},
            .makeCpuPass = onCpu<ClahePass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<ClahePass>),
        }},
        .costliest = {{"32", "tiles=32"}},
    };
}

} // namespace kernelcam
