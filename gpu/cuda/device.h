#pragma once

#include "core/image.h"

#include <string>
#include <vector>

struct CUstream_st;

// This header is all that the rest of the program sees of CUDA. In a build without nvcc, its functions report
// that CUDA is missing.
namespace kernelcam {

class Lane;

struct GpuInfo {
    int index = 0;
    std::string name;
    std::string architecture; // This is the compute capability, such as "8.6".
    std::size_t memoryBytes = 0;
    bool mapsHostMemory = false;
};

struct CudaVersions {
    std::string toolkit;       // This is empty in a build without CUDA.
    std::string architectures; // The build has code for these architectures.
    std::string driver; // This is the newest CUDA that the driver supports. It is empty without a driver.
};

CudaVersions cudaVersions();

// Throws CudaError, with the cause and the remedy, if there is no GPU.
std::vector<GpuInfo> listGpus();

// Threads: one at a time, for each lane. Throws CudaError.
std::unique_ptr<Lane> makeCudaLane(const GpuInfo& gpu);

// Makes the work that is queued on the second stream from now on wait for all that the first stream has
// queued so far.
void orderCudaStreams(int gpu, CUstream_st* first, CUstream_st* second);

// Times a kernel that only copies `bytes` from one mapped buffer to another, in milliseconds by cudaEvent. No
// filter with the same traffic over the bus can be faster. If `to` is empty, the bytes go to device memory.
double timeMappedCopy(const GpuInfo& gpu, const Image& from, const Image& to, std::size_t bytes, int blocks);

// Does the same for a copy within device memory.
double timeDeviceCopy(const GpuInfo& gpu, std::size_t bytes);

struct GpuMemoryUse {
    std::size_t pinnedBytes = 0;
    std::size_t deviceBytes = 0; // This is the driver's count, so it includes other programs' memory.
};

GpuMemoryUse gpuMemoryUse();

// Tests use this to make the checks around CUDA's calls report a fault from now on. The card itself is left
// alone.
enum class CudaFault : std::uint8_t { None, Allocation, Sticky };
void simulateCudaFault(CudaFault fault);

} // namespace kernelcam
