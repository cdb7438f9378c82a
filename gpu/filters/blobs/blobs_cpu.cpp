#include "cpu/cpu_runner.h"
#include "filters/blobs/blobs_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuBlobs()
{
    return std::make_unique<BlobsPass<CpuRunner>>();
}

std::unique_ptr<Pass> makeCpuBlobsPicture()
{
    return std::make_unique<BlobsPicturePass<CpuRunner>>();
}

} // namespace kernelcam
