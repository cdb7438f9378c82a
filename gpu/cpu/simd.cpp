#include "cpu/simd.h"

#include <hwy/targets.h>

namespace kernelcam {

std::string simdTargetName()
{
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

} // namespace kernelcam
