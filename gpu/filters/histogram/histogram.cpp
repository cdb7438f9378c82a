#include "filters/histogram/histogram.h"

#include "core/filter.h"

namespace kernelcam {

PassInfo histogramCounting()
{
    return {
        .title = "Histogram",
        .makeCpuPass = makeCpuHistogram,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaHistogram),
    };
}

} // namespace kernelcam
