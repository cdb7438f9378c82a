#include "cpu/cpu_runner.h"
#include "filters/histogram/histogram_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuHistogram()
{
    return std::make_unique<HistogramPass<CpuRunner>>();
}

} // namespace kernelcam
