#include "worker/device.h"

#include <stdexcept>

#ifdef KERNELCAM_HAS_CUDA
#include <cuda.h>
#include <dlfcn.h>

#include <bit>

// The driver is opened at run time, so that the worker starts without one. cuda.h renames some of its
// functions with macros, and the second of these two gives the name that results.
#define KERNELCAM_QUOTE(name) #name
#define KERNELCAM_DRIVER(name) reinterpret_cast<decltype(&(name))>(driverFunction(KERNELCAM_QUOTE(name)))

namespace kernelcam {
namespace {

void* driverFunction(const char* name)
{
    static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    void* function = driver != nullptr ? dlsym(driver, name) : nullptr;
    if (function == nullptr)
        throw std::runtime_error(std::string("The NVIDIA driver lacks ") + name + ". Update it.");
    return function;
}

void check(CUresult result)
{
    if (result == CUDA_SUCCESS)
        return;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        throw std::bad_alloc();
    if (result == CUDA_ERROR_ILLEGAL_ADDRESS)
        throw std::runtime_error("The kernel crashed: it used memory outside its pictures and arrays. Check "
                                 "each index, above all at the edges.");
    const char* cause = "an unknown error";
    KERNELCAM_DRIVER(cuGetErrorString)(result, &cause);
    throw std::runtime_error(std::string("The kernel failed on the GPU: ") + cause + ".");
}

CUdeviceptr onDevice(const void* address)
{
    return std::bit_cast<CUdeviceptr>(address);
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int gpu)
    {
        CUcontext context = nullptr;
        check(KERNELCAM_DRIVER(cuInit)(0));
        check(KERNELCAM_DRIVER(cuDeviceGet)(&device_, gpu));
        check(KERNELCAM_DRIVER(cuDevicePrimaryCtxRetain)(&context, device_));
        check(KERNELCAM_DRIVER(cuCtxSetCurrent)(context));
        check(KERNELCAM_DRIVER(cuEventCreate)(&start_, CU_EVENT_DEFAULT));
        check(KERNELCAM_DRIVER(cuEventCreate)(&end_, CU_EVENT_DEFAULT));
        // The clock is in kilohertz, the bus is in bits, and memory is read on both edges of the clock.
        // A Jetson shares the computer's memory, and its driver gives figures that are not that memory's.
        if (attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) == 0)
            reply_.peakBytesASecond = 2e3 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                                      attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
    }

    std::uint8_t* open(const DeviceMemoryHandle& handle) override
    {
        CUdeviceptr address = 0;
        const CUresult result = KERNELCAM_DRIVER(cuIpcOpenMemHandle)(
            &address, std::bit_cast<CUipcMemHandle>(handle), CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        return result == CUDA_SUCCESS ? std::bit_cast<std::uint8_t*>(address) : nullptr;
    }

    std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) override
    {
        CUdeviceptr address = 0;
        check(KERNELCAM_DRIVER(cuMemAlloc)(&address, bytes));
        return {std::bit_cast<std::uint8_t*>(address),
                [free = KERNELCAM_DRIVER(cuMemFree)](std::uint8_t* memory) { free(onDevice(memory)); }};
    }

    void load(const std::string& binary, const char* symbol) override
    {
        if (module_ != nullptr)
            check(KERNELCAM_DRIVER(cuModuleUnload)(module_));
        check(KERNELCAM_DRIVER(cuModuleLoadData)(&module_, binary.c_str()));
        check(KERNELCAM_DRIVER(cuModuleGetFunction)(&kernel_, module_, symbol));
        reply_.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
        reply_.sharedBytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
        threads_ = 0;
    }

    void copy(void* to, const void* from, std::size_t bytes) override
    {
        check(KERNELCAM_DRIVER(cuMemcpyAsync)(onDevice(to), onDevice(from), bytes, nullptr));
    }

    void clear(void* memory, std::size_t bytes) override
    {
        check(KERNELCAM_DRIVER(cuMemsetD8Async)(onDevice(memory), 0, bytes, nullptr));
    }

    void launch(const WorkerLaunch& launch, std::span<void*> arguments) override
    {
        if (const int threads = launch.blockWidth * launch.blockHeight; threads != threads_)
            noteOccupancy(threads);
        check(KERNELCAM_DRIVER(cuEventRecord)(start_, nullptr));
        check(KERNELCAM_DRIVER(cuLaunchKernel)(
            kernel_, (launch.width + launch.blockWidth - 1) / launch.blockWidth,
            (launch.height + launch.blockHeight - 1) / launch.blockHeight, 1, launch.blockWidth,
            launch.blockHeight, 1, 0, nullptr, arguments.data(), nullptr));
        check(KERNELCAM_DRIVER(cuEventRecord)(end_, nullptr));
    }

    WorkerReply finish() override
    {
        check(KERNELCAM_DRIVER(cuStreamSynchronize)(nullptr));
        float ms = 0;
        check(KERNELCAM_DRIVER(cuEventElapsedTime)(&ms, start_, end_));
        reply_.ms = ms;
        return reply_;
    }

private:
    int attribute(CUdevice_attribute which) const
    {
        int value = 0;
        KERNELCAM_DRIVER(cuDeviceGetAttribute)(&value, which, device_);
        return value;
    }

    int attribute(CUfunction_attribute which) const
    {
        int value = 0;
        check(KERNELCAM_DRIVER(cuFuncGetAttribute)(&value, which, kernel_));
        return value;
    }

    // Occupancy is the share of a multiprocessor's warps that this kernel lets it hold at once.
    void noteOccupancy(int threads)
    {
        if (const int most = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); threads > most)
            throw std::runtime_error("With its registers, this kernel can have only " + std::to_string(most) +
                                     " threads in a block. Make the block smaller.");
        int blocks = 0;
        check(KERNELCAM_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, kernel_, threads, 0));
        const int warps = (threads + 31) / 32;
        reply_.occupancy =
            32.0 * warps * blocks / attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
        threads_ = threads;
    }

    CUdevice device_ = 0;
    CUevent start_ = nullptr;
    CUevent end_ = nullptr;
    CUmodule module_ = nullptr;
    CUfunction kernel_ = nullptr;
    int threads_ = 0;
    WorkerReply reply_{};
};

} // namespace
} // namespace kernelcam
#endif

std::unique_ptr<kernelcam::Device> kernelcam::makeCudaDevice([[maybe_unused]] int gpu)
{
#ifdef KERNELCAM_HAS_CUDA
    return std::make_unique<CudaDevice>(gpu);
#else
    throw std::runtime_error("This build has no CUDA.");
#endif
}
