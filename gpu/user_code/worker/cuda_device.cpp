#include "user_code/worker/device.h"

#include <stdexcept>

#ifdef KERNELCAM_HAS_CUDA
#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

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

CUarray_format formatOf(const WorkerTexture& texture)
{
    if (texture.isReal)
        return CU_AD_FORMAT_FLOAT;
    if (texture.scalarBytes == 4)
        return texture.isSigned ? CU_AD_FORMAT_SIGNED_INT32 : CU_AD_FORMAT_UNSIGNED_INT32;
    if (texture.scalarBytes == 2)
        return texture.isSigned ? CU_AD_FORMAT_SIGNED_INT16 : CU_AD_FORMAT_UNSIGNED_INT16;
    return texture.isSigned ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
}

class CudaDevice final : public Device {
public:
    CudaDevice(const WorkerSetup& setup, std::uint8_t* pages) : hostArena_(pages + arenaOffset)
    {
        CUcontext context = nullptr;
        check(KERNELCAM_DRIVER(cuInit)(0));
        check(KERNELCAM_DRIVER(cuDeviceGet)(&device_, setup.gpu));
        check(KERNELCAM_DRIVER(cuDevicePrimaryCtxRetain)(&context, device_));
        check(KERNELCAM_DRIVER(cuCtxSetCurrent)(context));
        check(KERNELCAM_DRIVER(cuEventCreate)(&start_, CU_EVENT_DEFAULT));
        check(KERNELCAM_DRIVER(cuEventCreate)(&end_, CU_EVENT_DEFAULT));
        // The clock is in kilohertz, the bus is in bits, and memory is read on both edges of the clock.
        // A Jetson shares the computer's memory, and its driver gives figures that are not that memory's.
        if (attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) == 0)
            reply_.peakBytesASecond = 2e3 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                                      attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
        isShared_ =
            setup.offersDeviceMemory &&
            KERNELCAM_DRIVER(cuIpcOpenMemHandle)(&arena_, std::bit_cast<CUipcMemHandle>(setup.deviceMemory),
                                                 CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) == CUDA_SUCCESS;
        if (!isShared_)
            check(KERNELCAM_DRIVER(cuMemAlloc)(&arena_, setup.arenaBytes));
    }

    bool usesDeviceMemory() const override { return isShared_; }

    void load(const std::string& binary) override
    {
        if (module_ != nullptr)
            check(KERNELCAM_DRIVER(cuModuleUnload)(module_));
        const std::size_t end = binary.find("\n\n") + 1;
        check(KERNELCAM_DRIVER(cuModuleLoadData)(&module_, binary.substr(end + 1).c_str()));
        kernels_.clear();
        for (std::size_t start = 0; start < end; start = binary.find('\n', start) + 1)
            check(KERNELCAM_DRIVER(cuModuleGetFunction)(
                &kernels_.emplace_back(), module_,
                binary.substr(start, binary.find('\n', start) - start).c_str()));
        threads_.assign(kernels_.size(), 0);
    }

    WorkerReply run(WorkerJob& job) override
    {
        static const auto record = KERNELCAM_DRIVER(cuEventRecord);
        static const auto launchKernel = KERNELCAM_DRIVER(cuLaunchKernel);
        if (!isShared_)
            check(KERNELCAM_DRIVER(cuMemcpyHtoD)(arena_, hostArena_, job.usedBytes));
        std::vector<std::vector<void*>> arguments;
        for (std::size_t i = 0; i < job.launchCount; ++i) {
            WorkerLaunch& launch = job.launches.at(i);
            if (launch.sharedBytes < 0)
                launch.sharedBytes =
                    mostSharedBytes - attribute(kernels_.at(i), CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
            if (std::exchange(threads_.at(i), launch.threadCount()) != launch.threadCount())
                noteOccupancy(kernels_.at(i), launch, i + 1 == job.launchCount);
            arguments.push_back(settleArguments(
                launch, [&](int region) { return arena_ + job.regions.at(region).offset; },
                [&](const WorkerArgument& argument) {
                    return textureFor(job.regions.at(argument.region), argument.texture);
                }));
        }
        check(record(start_, nullptr));
        for (std::size_t i = 0; i < job.launchCount; ++i) {
            const auto& [grid, block] = std::tie(job.launches.at(i).grid, job.launches.at(i).block);
            check(launchKernel(kernels_[i], grid[0], grid[1], grid[2], block[0], block[1], block[2],
                               job.launches.at(i).sharedBytes, nullptr, arguments[i].data(), nullptr));
        }
        check(record(end_, nullptr));
        check(KERNELCAM_DRIVER(cuStreamSynchronize)(nullptr));
        if (!isShared_)
            check(KERNELCAM_DRIVER(cuMemcpyDtoH)(hostArena_, arena_, job.usedBytes));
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

    static int attribute(CUfunction kernel, CUfunction_attribute which)
    {
        int value = 0;
        check(KERNELCAM_DRIVER(cuFuncGetAttribute)(&value, which, kernel));
        return value;
    }

    // Occupancy is the share of a multiprocessor's warps that this kernel lets it hold at once.
    void noteOccupancy(CUfunction kernel, const WorkerLaunch& launch, bool isLast)
    {
        const auto threads = static_cast<int>(launch.threadCount());
        if (const int most = attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); threads > most)
            throw std::runtime_error("With its registers, this kernel can have only " + std::to_string(most) +
                                     " threads in a block. Make the block smaller.");
        if (!isLast)
            return;
        int blocks = 0;
        check(KERNELCAM_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, kernel, threads,
                                                                            launch.sharedBytes));
        const int warps = (threads + 31) / 32;
        reply_.occupancy =
            32.0 * warps * blocks / attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
        reply_.registers = attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS);
        reply_.sharedBytes = attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + launch.sharedBytes;
    }

    CUtexObject textureFor(const WorkerRegion& region, const WorkerTexture& texture)
    {
        const auto found = std::ranges::find_if(
            textures_, [&](const Texture& made) { return made.region == region && made.texture == texture; });
        if (found != textures_.end())
            return found->object;
        CUDA_RESOURCE_DESC resource{};
        const auto components = static_cast<unsigned>(texture.components);
        resource.resType = texture.height > 0 ? CU_RESOURCE_TYPE_PITCH2D : CU_RESOURCE_TYPE_LINEAR;
        if (texture.height > 0)
            resource.res.pitch2D = {arena_ + region.offset,
                                    formatOf(texture),
                                    components,
                                    static_cast<std::size_t>(texture.width),
                                    static_cast<std::size_t>(texture.height),
                                    region.rowBytes};
        else
            resource.res.linear = {arena_ + region.offset, formatOf(texture), components, region.bytes};
        CUDA_TEXTURE_DESC sampling{};
        std::ranges::fill(sampling.addressMode, static_cast<CUaddress_mode>(texture.edge));
        sampling.filterMode = texture.isLinear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
        sampling.flags = (texture.isReal ? 0 : CU_TRSF_READ_AS_INTEGER) |
                         (texture.isNormalised ? CU_TRSF_NORMALIZED_COORDINATES : 0);
        CUtexObject object = 0;
        check(KERNELCAM_DRIVER(cuTexObjectCreate)(&object, &resource, &sampling, nullptr));
        return textures_.emplace_back(Texture{region, texture, object}).object;
    }

    struct Texture {
        WorkerRegion region;
        WorkerTexture texture;
        CUtexObject object;
    };

    std::uint8_t* hostArena_;
    CUdeviceptr arena_ = 0;
    bool isShared_ = false;
    CUdevice device_ = 0;
    CUevent start_ = nullptr;
    CUevent end_ = nullptr;
    CUmodule module_ = nullptr;
    std::vector<CUfunction> kernels_;
    std::vector<unsigned> threads_; // Each kernel was last launched with this many in a block.
    std::vector<Texture> textures_;
    WorkerReply reply_{};
};

} // namespace
} // namespace kernelcam
#endif

std::unique_ptr<kernelcam::Device> kernelcam::makeCudaDevice([[maybe_unused]] const WorkerSetup& setup,
                                                             [[maybe_unused]] std::uint8_t* pages)
{
#ifdef KERNELCAM_HAS_CUDA
    return std::make_unique<CudaDevice>(setup, pages);
#else
    throw std::runtime_error("This build has no CUDA.");
#endif
}
