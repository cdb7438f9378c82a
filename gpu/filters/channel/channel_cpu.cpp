#include "cpu/cpu_runner.h"
#include "filters/channel/channel_pass.h"

namespace kernelcam {

std::unique_ptr<Pass> makeCpuChannel()
{
    return std::make_unique<ChannelPass<CpuRunner>>();
}

} // namespace kernelcam
