#pragma once

#include "core/image.h"

#include <string>
#include <vector>

struct CUstream_st;

// All that the rest of the program sees of CUDA. A build without nvcc has it too, and says so.
namespace kernelcam {

class Lane;

struct GpuInfo {
    int index = 0;
    std::string name;
    std::string architecture; // Such as "8.6".
    std::size_t memoryBytes = 0;
    bool mapsHostMemory = false;
};

struct CudaVersions {
    std::string toolkit;       // Empty in a build without CUDA.
    std::string architectures; // Those that the build has code for.
    std::string driver;        // The newest CUDA that it supports; empty without a driver.
};

CudaVersions cudaVersions();

// Throws CudaError, with the cause and the remedy, when there is none.
std::vector<GpuInfo> listGpus();

// Threads: one at a time, for each lane. Throws CudaError.
std::unique_ptr<Lane> makeCudaLane(const GpuInfo& gpu);

// What is queued on the second stream from now on waits for what the first has so far.
void orderCudaStreams(int gpu, CUstream_st* first, CUstream_st* second);

// Milliseconds, by cudaEvent, for a kernel that only copies `bytes` from one mapped buffer to
// another: the least that the bus allows any filter with the same traffic. If `to` is empty, they go to
// device memory.
double timeMappedCopy(const GpuInfo& gpu, const Image& from, const Image& to, std::size_t bytes, int blocks);

// Likewise, for a copy within device memory.
double timeDeviceCopy(const GpuInfo& gpu, std::size_t bytes);

struct GpuMemoryUse {
    std::size_t pinnedBytes = 0;
    std::size_t deviceBytes = 0; // By the driver's count, so other programs' too.
};

GpuMemoryUse gpuMemoryUse();

// For tests: from now on the checks around CUDA's calls report this. The card is left alone.
enum class CudaFault : std::uint8_t { None, Allocation, Sticky };
void simulateCudaFault(CudaFault fault);

} // namespace kernelcam
