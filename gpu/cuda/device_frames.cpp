#include "cuda/device_frames.h"

#include "cuda/check.h"
#include "cuda/device_guard.h"
#include "cuda/device_pool.h"

namespace kernelcam {
namespace {

class CudaFrames final : public DeviceFrames {
public:
    explicit CudaFrames(int gpu) : gpu_(gpu) { checkCuda(cudaSetDevice(gpu), "starting its video decoder"); }

    Image copyOf(const ImageView& frame) override
    {
        const DeviceGuard guard(gpu_);
        Image copy = pool_.acquire(frame.layout);
        for (int plane = 0; plane < frame.layout.planeCount(); ++plane)
            checkCuda(cudaMemcpy2DAsync(copy.planes[plane].data, copy.planes[plane].pitch,
                                        frame.planes[plane].data, frame.planes[plane].pitch,
                                        frame.layout.rowBytes(plane), frame.layout.rowCount(plane),
                                        cudaMemcpyDeviceToDevice),
                      "decoding a video");
        checkCuda(cudaStreamSynchronize(nullptr), "decoding a video");
        return copy;
    }

private:
    int gpu_;
    DevicePool pool_;
};

} // namespace

std::unique_ptr<DeviceFrames> makeDeviceFrames(int gpu)
{
    return std::make_unique<CudaFrames>(gpu);
}

} // namespace kernelcam
