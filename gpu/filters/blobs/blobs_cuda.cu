#include "cuda/cuda_runner.cuh"
#include "filters/blobs/blobs_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaBlobs()
{
    return std::make_unique<BlobsPass<CudaRunner>>();
}

std::unique_ptr<Pass> makeCudaBlobsPicture()
{
    return std::make_unique<BlobsPicturePass<CudaRunner>>();
}

} // namespace kernelcam
