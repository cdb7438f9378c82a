#pragma once

#include "source/camera/v4l2_device.h"

namespace kernelcam {

// Describes a buffer of the kind that we and OpenCV stream with, ready for the driver to fill in.
v4l2_buffer bufferNumbered(std::uint32_t index);

// The pointer unmaps the buffer when its last copy goes.
std::shared_ptr<std::uint8_t> mapBuffer(const V4l2Device& stream, const v4l2_buffer& buffer);

// Holds what a driver says about its buffers without handing one over.
struct BufferQueue {
    // This filled buffer will be handed over next. v4l2loopback does not say which that is.
    std::optional<v4l2_buffer> next{};
    // The driver has run out of empty buffers, or is about to, so it may have to pass over frames after
    // the one with this sequence number.
    std::optional<std::uint32_t> fullAfter{};
};

// A buffer's error flag is cleared as it is handed over, so this is the only way to see that flag when
// OpenCV is the one to take the buffer.
BufferQueue peekAtBuffers(const V4l2Device& stream);

} // namespace kernelcam
