#include "cuda/cuda_runner.cuh"
#include "filters/picture/picture_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaPicture()
{
    return std::make_unique<PicturePass<CudaRunner>>();
}

} // namespace kernelcam
