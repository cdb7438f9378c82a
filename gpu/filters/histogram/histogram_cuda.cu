#include "cuda/cuda_runner.cuh"
#include "filters/histogram/histogram_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaHistogram()
{
    return std::make_unique<HistogramPass<CudaRunner>>();
}

} // namespace kernelcam
