#include "cuda/cuda_runner.cuh"
#include "filters/channel/channel_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCudaChannel()
{
    return std::make_unique<ChannelPass<CudaRunner>>();
}

} // namespace kernelcam
