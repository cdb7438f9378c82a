#include "cpu/cpu_runner.h"
#include "filters/picture/picture_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuPicture()
{
    return std::make_unique<PicturePass<CpuRunner>>();
}

} // namespace kernelcam
