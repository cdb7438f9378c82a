#include "cuda/memory.h"
#include "base/error.h"
#include "base/system.h"
#include "cuda/check.h"
#include "cuda/device_guard.h"
#include "cuda/limits.h"
#include <atomic>
#include <sys/mman.h>

namespace kernelcam {

namespace {

std::atomic<std::size_t> pinned = 0;
std::atomic<std::size_t> pinningLimit = GpuLimits().pinnedBytes;
std::atomic<std::size_t> withheldDeviceBytes = 0;
std::atomic<bool> keepsPagesFromChildren = false;

int currentGpu()
{
    int gpu = 0;
    checkCuda(cudaGetDevice(&gpu), "measuring its memory");
    return gpu;
}

} // namespace

void simulateGpuLimits(GpuLimits limits)
{
    pinningLimit = limits.pinnedBytes;
    withheldDeviceBytes = 0;
    const std::size_t spare = spareDeviceBytes();
    withheldDeviceBytes = spare - std::min(spare, limits.deviceBytes);
}

void keepPinnedPagesFromChildren()
{
    keepsPagesFromChildren = true;
}

void* allocateOnDevice(std::size_t bytes)
{
    if (allocationIsMeantToFail() || (withheldDeviceBytes > 0 && bytes > spareDeviceBytes()))
        return nullptr;
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return nullptr;
    }
    checkCuda(status, "allocating a picture");
    return memory;
}

std::size_t spareDeviceBytes()
{
    // A Jetson's GPU shares the computer's memory, and CUDA counts the page cache there as used.
    int isIntegrated = 0;
    checkCuda(cudaDeviceGetAttribute(&isIntegrated, cudaDevAttrIntegrated, currentGpu()),
              "measuring its memory");
    std::size_t spare = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&spare, &total), "measuring its memory");
    if (isIntegrated != 0)
        spare = spareHostBytes();
    return spare - std::min(spare, withheldDeviceBytes.load());
}

void checkIsOnGpu(const void* address, int gpu)
{
    cudaPointerAttributes found{};
    checkCuda(cudaPointerGetAttributes(&found, address), "looking for the frame");
    if (found.type != cudaMemoryTypeManaged && (found.type != cudaMemoryTypeDevice || found.device != gpu))
        throw UsageError("The frame is not in the memory of this engine's GPU, which is number " +
                         std::to_string(gpu) + ".");
}

std::shared_ptr<void> pinPages(void* pages, std::size_t bytes)
{
    if (pinned + bytes > pinningLimit)
        return nullptr;
    if (keepsPagesFromChildren)
        madvise(pages, bytes, MADV_DONTFORK);
    const cudaError_t status =
        cudaHostRegister(pages, bytes, cudaHostRegisterMapped | cudaHostRegisterPortable);
    if (status == cudaErrorMemoryAllocation || status == cudaErrorOperatingSystem ||
        status == cudaErrorNotSupported) {
        cudaGetLastError();
        return nullptr;
    }
    checkCuda(status, "mapping a frame");
    pinned += bytes;

    // Any thread may release the pages. Without a device guard, CUDA would start up the first GPU on a new
    // thread.
    return {pages, [bytes, gpu = currentGpu()](void* start) {
                pinned -= bytes;
                try {
                    const DeviceGuard guard(gpu);
                    cudaHostUnregister(start);
                } catch (const CudaError&) {
                    cudaHostUnregister(
                        start); // After a failure, the pages must still be given back if they can be.
                }
            }};
}

std::size_t pinnedBytes()
{
    return pinned;
}

} // namespace kernelcam
