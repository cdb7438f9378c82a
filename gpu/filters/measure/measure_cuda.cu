#include "cuda/cuda_runner.cuh"
#include "filters/measure/measure_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaMeasure()
{
    return std::make_unique<MeasurePass<CudaRunner>>();
}

} // namespace kernelcam
