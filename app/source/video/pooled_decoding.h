#pragma once

#include "common/ffmpeg.h"
#include "core/image.h"

// Ordinary 4:2:0 video is decoded straight into the pool, where the engines read it.
namespace kernelcam {

struct DecoderPool : av::Complaints {
    ImagePool pool;
};

// Call this before the decoder is opened. The pool must outlive the decoder.
void decodeIntoPool(AVCodecContext& decoder, DecoderPool& pool);

// Returns the picture's own pixels, if they lie in the pool. The decoder may still refer to them.
std::optional<Image> pooledImageOf(const AVFrame& picture);

} // namespace kernelcam
