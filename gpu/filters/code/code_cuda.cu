#include "cuda/cuda_runner.cuh"
#include "filters/code/code_pass.h"

#include <cstdlib>

namespace kernelcam {

// The arena stays on the device if the driver lets two processes share its memory. Otherwise, as on some
// Jetsons and under WSL, it goes through the shared pages.
class CudaExchange {
public:
    KernelTarget open(std::size_t bytes)
    {
        // A handle shares all of an allocation's large pages, so this one must have its own.
        memory_.resize(roundUp(bytes, std::size_t{2} << 20));
        int gpu = 0;
        checkCuda(cudaGetDevice(&gpu), "starting");
        cudaIpcMemHandle_t handle{};
        const bool isShared = std::getenv("KERNELCAM_NO_SHARED_DEVICE_MEMORY") == nullptr &&
                              cudaIpcGetMemHandle(&handle, memory_.as<void>()) == cudaSuccess;
        cudaGetLastError();
        const auto digit = [gpu](cudaDeviceAttr which) {
            int value = 0;
            checkCuda(cudaDeviceGetAttribute(&value, which, gpu), "describing itself");
            return std::to_string(value);
        };
        return {digit(cudaDevAttrComputeCapabilityMajor) + '.' + digit(cudaDevAttrComputeCapabilityMinor),
                {gpu, bytes, isShared, std::bit_cast<DeviceMemoryHandle>(handle)}};
    }

    std::uint8_t* arena(const KernelHost& /*host*/) const { return memory_.as<std::uint8_t>(); }

    static void copyRows(const CudaRunner& runner, const ImageView& from, Plane to)
    {
        checkCuda(cudaMemcpy2DAsync(to.data, to.pitch, from.planes[0].data, from.planes[0].pitch,
                                    from.layout.rowBytes(0), from.layout.height, cudaMemcpyDefault,
                                    runner.stream()),
                  "copying a picture");
    }

    void send(const Job& job, const KernelHost& host, std::size_t bytes) const
    {
        if (!host.usesDeviceMemory())
            CudaRunner(job).copy(host.pages(), memory_.as<void>(), bytes);
        CudaRunner(job).wait();
    }

    void receive(const Job& job, const KernelHost& host, std::size_t bytes) const
    {
        if (!host.usesDeviceMemory())
            CudaRunner(job).copy(memory_.as<void>(), host.pages(), bytes);
    }

private:
    DeviceBuffer memory_;
};

std::unique_ptr<Pass> makeCudaCode()
{
    return std::make_unique<CodePass<CudaRunner, CudaExchange>>();
}

} // namespace kernelcam
