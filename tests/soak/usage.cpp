#include "soak/usage.h"

#include "cuda/device.h"
#include "support/sandbox.h"

#include <malloc.h>

namespace kernelcam::test {

Usage currentUsage(bool onGpu)
{
    const auto mebibytes = [](std::size_t bytes) { return static_cast<double>(bytes) / 0x1p20; };
    const struct mallinfo2 heap = mallinfo2();
    const GpuMemoryUse gpu = onGpu ? gpuMemoryUse() : GpuMemoryUse{};
    return {{"resident", residentMib()},
            {"heap", mebibytes(heap.uordblks + heap.hblkhd)},
            {"pinned", mebibytes(gpu.pinnedBytes)},
            {"device", mebibytes(gpu.deviceBytes)},
            {"threads", entriesIn("/proc/self/task")},
            {"descriptors", entriesIn("/proc/self/fd")}};
}

} // namespace kernelcam::test
