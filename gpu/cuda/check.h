#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace kernelcam {

// Throws CudaError, naming the step (such as "blurring"), the cause and any remedy.
void checkCuda(cudaError_t status, std::string_view step);

// cudaMalloc(), unless its failure is being simulated.
cudaError_t allocateOnDevice(void** memory, std::size_t bytes);

inline void checkLaunch(std::string_view step)
{
    checkCuda(cudaGetLastError(), step);
}

} // namespace kernelcam
