#include "cuda/check.h"

#include "base/error.h"
#include "cuda/advice.h"

#include <fmt/format.h>

#include <atomic>

namespace kernelcam {
namespace {

std::atomic<CudaFault> simulated = CudaFault::None;

std::string explain(cudaError_t status, std::string_view step)
{
    switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary: {
        const CudaVersions versions = cudaVersions();
        if (versions.driver.empty())
            return "No NVIDIA driver was found. If this computer has an NVIDIA card, install its driver.";
        return adviceForOldDriver(versions);
    }
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return "The NVIDIA driver's libraries do not match the part that is running, as happens after an "
               "update. Restart the computer.";
    case cudaErrorUnknown:
        return fmt::format(
            "The GPU failed while {}, as it can after the computer has slept. Close the programs that use "
            "it, and run "
            "`sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm`, or else restart the computer.",
            step);
    case cudaErrorNoDevice:
        return "The NVIDIA driver sees no card. Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction: {
        int gpu = 0;
        int major = 0;
        cudaGetDevice(&gpu);
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu);
        return adviceForMissingCode(cudaVersions(), major);
    }
    case cudaErrorUnsupportedPtxVersion: return adviceForUntranslatedCode(cudaVersions());
    case cudaErrorMemoryAllocation:
        return fmt::format("The GPU ran out of memory while {}. Close other GPU programs or use smaller "
                           "frames, and choose the GPU again.",
                           step);
    default:
        return fmt::format("The GPU failed while {}: {}. Restart Kernelcam to try it again.", step,
                           cudaGetErrorString(status));
    }
}

} // namespace

void simulateCudaFault(CudaFault fault)
{
    simulated = fault;
}

bool allocationIsMeantToFail()
{
    return simulated == CudaFault::Allocation;
}

void checkCuda(cudaError_t status, std::string_view step)
{
    if (simulated == CudaFault::Sticky)
        status = cudaErrorIllegalAddress;
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // This clears the error, or the next launch on this thread would be blamed for it.
    throw CudaError(explain(status, step));
}

} // namespace kernelcam
