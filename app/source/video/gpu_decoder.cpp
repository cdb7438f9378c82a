#include "source/video/gpu_decoder.h"

#include "base/error.h"
#include "source/video/deinterlacer.h"
#include "source/video/tone_mapper.h"

#include <dlfcn.h>

// FFmpeg's header needs only these two of CUDA's names, and leaves out CUDA's own header if it sees this
// macro.
#define CUDA_VERSION 0
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
extern "C" {
#include <libavutil/hwcontext_cuda.h>
}
#undef CUDA_VERSION

namespace kernelcam {
namespace {

// FFmpeg can share the engine's context by itself only if every wait in that context sleeps, which is slow.
CUcontext currentContext()
{
    CUcontext context = nullptr;
    if (void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD)) {
        reinterpret_cast<int (*)(CUcontext*)>(dlsym(driver, "cuCtxGetCurrent"))(&context);
        dlclose(driver);
    }
    return context;
}

} // namespace

std::unique_ptr<GpuDecoder> GpuDecoder::attachTo(AVCodecContext& decoder, int gpu)
{
    if ((decoder.codec_id != AV_CODEC_ID_H264 && decoder.codec_id != AV_CODEC_ID_HEVC) ||
        (decoder.pix_fmt != AV_PIX_FMT_YUV420P && decoder.pix_fmt != AV_PIX_FMT_YUVJ420P) ||
        decoder.field_order > AV_FIELD_PROGRESSIVE)
        return nullptr;
    auto made = std::make_unique<GpuDecoder>();
    made->frames_ = makeDeviceFrames(gpu);
    decoder.hw_device_ctx = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (decoder.hw_device_ctx == nullptr)
        return nullptr;
    static_cast<AVCUDADeviceContext*>(
        reinterpret_cast<AVHWDeviceContext*>(decoder.hw_device_ctx->data)->hwctx)
        ->cuda_ctx = currentContext();
    if (av_hwdevice_ctx_init(decoder.hw_device_ctx) >= 0)
        return made;
    av_buffer_unref(&decoder.hw_device_ctx);
    return nullptr;
}

std::optional<Image> GpuDecoder::imageOf(const AVFrame& picture)
{
    AVFrame described = picture;
    described.format = reinterpret_cast<const AVHWFramesContext*>(picture.hw_frames_ctx->data)->sw_format;
    const std::optional<ImageView> view = av::nativeView(described);
    if (!view || isInterlaced(picture) || ToneMapper::isNeededFor(described) || picture.crop_left > 0 ||
        picture.crop_top > 0)
        return std::nullopt;
    return frames_->copyOf(*view);
}

av::Picture GpuDecoder::download(const AVFrame& picture)
{
    av::Picture copy(av_frame_alloc());
    av::check(av_hwframe_transfer_data(copy.get(), &picture, 0), "fetch a frame from the GPU");
    av::check(av_frame_copy_props(copy.get(), &picture), "fetch a frame from the GPU");
    av::check(av_frame_apply_cropping(copy.get(), AV_FRAME_CROP_UNALIGNED), "crop a frame");
    return copy;
}

} // namespace kernelcam
