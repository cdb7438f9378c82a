#include "soak/usage.h"

#include "common/footprint.h"
#include "cuda/device.h"
#include "support/sandbox.h"

#include <fstream>
#include <malloc.h>
#include <unistd.h>

namespace kernelcam::test {

namespace {

// This counts children that have ended too, if nobody has waited for them.
int childProcesses()
{
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::ifstream file(entry.path() / "status");
        for (std::string line; std::getline(file, line);)
            count += line == "PPid:\t" + std::to_string(getpid()) ? 1 : 0;
    }
    return count;
}

} // namespace

Usage currentUsage(bool onGpu)
{
    const auto mebibytes = [](std::size_t bytes) { return static_cast<double>(bytes) / 0x1p20; };
    releaseFreedMemory(); // The allocator keeps freed pages for reuse, and those are no leak.
    const struct mallinfo2 heap = mallinfo2();
    const GpuMemoryUse gpu = onGpu ? gpuMemoryUse() : GpuMemoryUse{};
    return {{"resident", residentMib()},
            {"heap", mebibytes(heap.uordblks + heap.hblkhd)},
            {"pinned", mebibytes(gpu.pinnedBytes)},
            {"device", mebibytes(gpu.deviceBytes)},
            {"children", childProcesses()},
            {"threads", entriesIn("/proc/self/task")},
            {"descriptors", entriesIn("/proc/self/fd")}};
}

} // namespace kernelcam::test
