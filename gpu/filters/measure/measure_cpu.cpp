#include "cpu/cpu_runner.h"
#include "filters/measure/measure_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuMeasure()
{
    return std::make_unique<MeasurePass<CpuRunner>>();
}

} // namespace kernelcam
