#include "filters/histogram/histogram.h"

#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/histogram/histogram_pass.h"

namespace kernelcam {

PassInfo histogramCounting()
{
    return {
        .title = "Histogram",
        .makeCpuPass = onCpu<HistogramPass>,
        .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<HistogramPass>),
    };
}

} // namespace kernelcam
