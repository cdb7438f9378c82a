#include "cuda/cuda_runner.cuh"
#include "filters/code/code_pass.h"

#include <cstdlib>

namespace kernelcam {

// The pictures stay on the device if the driver lets two processes share its memory. Otherwise, as on some
// Jetsons and under WSL, they go through the shared pages.
class CudaExchange {
public:
    KernelTarget open(std::size_t pictureBytes)
    {
        // A handle shares all of an allocation's large pages, so this one must have its own.
        memory_.resize(roundUp(3 * pictureBytes, std::size_t{2} << 20));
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
                {gpu, pictureBytes, isShared, std::bit_cast<DeviceMemoryHandle>(handle)}};
    }

    void put(const Job& job, const KernelHost& host, std::size_t place, const ImageView& image) const
    {
        std::uint8_t* pictures = host.usesDeviceMemory() ? memory_.as<std::uint8_t>() : host.pictures();
        const int rowBytes = image.layout.rowBytes(0);
        checkCuda(cudaMemcpy2DAsync(pictures + place * host.pictureBytes(), rowBytes, image.planes[0].data,
                                    image.planes[0].pitch, rowBytes, image.layout.height, cudaMemcpyDefault,
                                    job.stream),
                  "copying a picture");
    }

    static void flush(const Job& job) { checkCuda(cudaStreamSynchronize(job.stream), "filtering"); }

    std::uint8_t* result(const Job& job, const KernelHost& host, const Layout& layout) const
    {
        if (!host.usesDeviceMemory())
            CudaRunner(job).copy(memory_.as<void>(), host.pictures(),
                                 std::size_t{1} * layout.rowBytes(0) * layout.height);
        return memory_.as<std::uint8_t>();
    }

private:
    DeviceBuffer memory_;
};

std::unique_ptr<Pass> makeCudaCode()
{
    return std::make_unique<CodePass<CudaRunner, CudaExchange>>();
}

std::unique_ptr<Pass> makeCudaCodeCheck()
{
    return std::make_unique<CodeCheckPass<CudaRunner>>();
}

} // namespace kernelcam
