#include "filters/stats/stats.h"

namespace kernelcam {

const Filter& histogramFilter()
{
    static const Filter filter{
        .title = "Histogram",
        .makeCpuPass = makeCpuHistogram,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaHistogram),
    };
    return filter;
}

} // namespace kernelcam
