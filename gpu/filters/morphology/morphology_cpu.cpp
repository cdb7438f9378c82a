#include "cpu/cpu_runner.h"
#include "filters/morphology/morphology_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuMorphology()
{
    return std::make_unique<MorphologyPass<CpuRunner>>();
}

} // namespace kernelcam
