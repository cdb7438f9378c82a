#include "base/error.h"
#include "cuda/callers_gpu.h"
#include "cuda/device.h"
#include "cuda/device_frames.h"
#include "cuda/limits.h"
#include "engine/lane.h"

// This file stands in for the rest of its folder in a build without nvcc.
namespace kernelcam {
namespace {

[[noreturn]] void refuse()
{
    throw CudaError("This build has no CUDA. To use an NVIDIA card, install nvcc and build again.");
}

} // namespace

CudaVersions cudaVersions()
{
    return {};
}

std::vector<GpuInfo> listGpus()
{
    refuse();
}

std::unique_ptr<Lane> makeCudaLane(const GpuInfo& /*gpu*/)
{
    refuse();
}

std::shared_ptr<CallersGpu> makeCallersGpu(int /*gpu*/)
{
    refuse();
}

std::unique_ptr<DeviceFrames> makeDeviceFrames(int /*gpu*/)
{
    refuse();
}

void orderCudaStreams(int /*gpu*/, CUstream_st* /*first*/, CUstream_st* /*second*/)
{
    refuse();
}

double timeMappedCopy(const GpuInfo& /*gpu*/, const Image& /*from*/, const Image& /*to*/,
                      std::size_t /*bytes*/, int /*blocks*/)
{
    refuse();
}

double timeDeviceCopy(const GpuInfo& /*gpu*/, std::size_t /*bytes*/)
{
    refuse();
}

GpuMemoryUse gpuMemoryUse()
{
    refuse();
}

void simulateCudaFault(CudaFault /*fault*/) {}

void simulateGpuLimits(GpuLimits /*limits*/) {}

void keepPinnedPagesFromChildren() {}

} // namespace kernelcam
