#include "cuda/check.h"
#include "cuda/device.h"
#include "cuda/memory.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string versionText(int version)
{
    return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int attribute(cudaDeviceAttr which, int gpu)
{
    int value = 0;
    checkCuda(cudaDeviceGetAttribute(&value, which, gpu), "describing itself");
    return value;
}

} // namespace

CudaVersions cudaVersions()
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    return {versionText(CUDART_VERSION), KERNELCAM_CUDA_ARCHITECTURES, versionText(driver)};
}

std::vector<GpuInfo> listGpus()
{
    int count = 0;
    checkCuda(cudaGetDeviceCount(&count), "starting");
    std::vector<GpuInfo> gpus;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp properties{};
        checkCuda(cudaGetDeviceProperties(&properties, index), "describing itself");
        gpus.push_back({
            .index = index,
            .name = properties.name,
            .architecture = fmt::format("{}.{}", properties.major, properties.minor),
            .memoryBytes = properties.totalGlobalMem,
            .mapsHostMemory = attribute(cudaDevAttrCanMapHostMemory, index) != 0 &&
                              attribute(cudaDevAttrHostRegisterSupported, index) != 0,
        });
    }
    return gpus;
}

GpuMemoryUse gpuMemoryUse()
{
    std::size_t spare = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&spare, &total), "measuring its memory");
    return {pinnedBytes(), total - spare};
}

} // namespace kernelcam
