#pragma once

#include "common/ffmpeg.h"
#include "cuda/device_frames.h"

namespace kernelcam {

// Lets FFmpeg decode with an NVIDIA card's own decoder, in the engine's CUDA context.
class GpuDecoder {
public:
    // Call this before the decoder is opened. Returns null if the video or this computer is not suited.
    static std::unique_ptr<GpuDecoder> attachTo(AVCodecContext& decoder, int gpu);

    // Returns the picture in the GPU's memory, unless the host must first convert it or tidy it.
    std::optional<Image> imageOf(const AVFrame& picture);

    static av::Picture download(const AVFrame& picture);

private:
    std::unique_ptr<DeviceFrames> frames_;
};

} // namespace kernelcam
