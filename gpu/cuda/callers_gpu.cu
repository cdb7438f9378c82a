#include "cuda/callers_gpu.h"

#include "cuda/check.h"
#include "cuda/device_guard.h"
#include "cuda/device_pool.h"
#include "cuda/memory.h"

#include <deque>
#include <mutex>

namespace kernelcam {
namespace {

__global__ void packKernel(const StridedImage from, int pixelBytes, const Plane to)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y;
    if (x < to.pitch)
        to.data[y * to.pitch + x] = from.data[y * from.rowStride + x / pixelBytes * from.pixelStride +
                                              x % pixelBytes * from.byteStride];
}

class CudaCallersGpu final : public CallersGpu {
public:
    explicit CudaCallersGpu(int gpu) : gpu_(gpu) {}

    Image packedCopy(const StridedImage& picture, CUstream_st* stream) override
    {
        constexpr int threads = 256;
        const std::scoped_lock lock(mutex_);
        const DeviceGuard guard(gpu_);
        checkIsOnGpu(picture.data, gpu_);
        Image copy = copies_.acquire(picture.layout);
        copy.planes[0].pitch = picture.layout.rowBytes(0);
        const dim3 blocks(divideRoundingUp(picture.layout.rowBytes(0), threads), picture.layout.height);
        packKernel<<<blocks, threads, 0, stream>>>(picture, picture.pixelBytes(), copy.planes[0]);
        checkLaunch("copying a tensor");
        return copy;
    }

    Image hostCopy(const ImageView& picture, CUstream_st* stream) override
    {
        const DeviceGuard guard(gpu_);
        const int rowBytes = picture.layout.rowBytes(0);
        Image copy = ImagePool().acquire(picture.layout);
        copy.planes[0].pitch = rowBytes;
        checkCuda(cudaMemcpy2DAsync(copy.planes[0].data, rowBytes, picture.planes[0].data,
                                    picture.planes[0].pitch, rowBytes, picture.layout.height,
                                    cudaMemcpyDeviceToHost, stream),
                  "copying a tensor");
        checkCuda(cudaStreamSynchronize(stream), "copying a tensor");
        return copy;
    }

    void noteInUse(const Image& frame, CUstream_st* stream) override
    {
        const std::scoped_lock lock(mutex_);
        const DeviceGuard guard(gpu_);
        forgetFinished();
        cudaEvent_t event = nullptr;
        checkCuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "following a frame");
        inUse_.push_back({Event(event), frame.deviceMemory});
        checkCuda(cudaEventRecord(event, stream), "following a frame");
    }

    int framesInUse(int most) override
    {
        const std::scoped_lock lock(mutex_);
        const DeviceGuard guard(gpu_);
        for (; std::ssize(inUse_) > most; inUse_.pop_front())
            checkCuda(cudaEventSynchronize(inUse_.front().end.get()), "filtering");
        forgetFinished();
        return static_cast<int>(inUse_.size());
    }

private:
    struct DestroyEvent {
        void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
    };
    using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

    struct Use {
        Event end;
        std::shared_ptr<void> memory;
    };

    void forgetFinished()
    {
        while (!inUse_.empty() && cudaEventQuery(inUse_.front().end.get()) != cudaErrorNotReady)
            inUse_.pop_front();
    }

    int gpu_;
    std::mutex mutex_;
    DevicePool copies_;
    std::deque<Use> inUse_;
};

} // namespace

std::shared_ptr<CallersGpu> makeCallersGpu(int gpu)
{
    return std::make_shared<CudaCallersGpu>(gpu);
}

} // namespace kernelcam
