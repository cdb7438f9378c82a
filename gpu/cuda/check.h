#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace kernelcam {

// Throws CudaError, naming the step (such as "blurring"), the cause and any remedy.
void checkCuda(cudaError_t status, std::string_view step);

// Tells whether a test has asked for CudaFault::Allocation.
bool allocationIsMeantToFail();

inline void checkLaunch(std::string_view step)
{
    checkCuda(cudaGetLastError(), step);
}

} // namespace kernelcam
