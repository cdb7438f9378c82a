#pragma once

#include <cstddef>
#include <cuda_runtime_api.h>
#include <memory>

namespace kernelcam {

// Returns null if the device has no room. Throws CudaError for any other failure.
void* allocateOnDevice(std::size_t bytes);

std::size_t spareDeviceBytes();

// Throws UsageError unless a frame's address is in that GPU's memory. A kernel that read any other address
// would ruin the CUDA context, which the caller shares.
void checkIsOnGpu(const void* address, int gpu);

// Pins and maps whole pages until the handle is released. It is null if the system will pin no more.
std::shared_ptr<void> pinPages(void* pages, std::size_t bytes);

std::size_t pinnedBytes();

} // namespace kernelcam
