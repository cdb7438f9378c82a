#pragma once

#include "core/image.h"

namespace kernelcam {

// Takes the frames that a video decoder has left in a GPU's memory, so that the decoder can go on.
// Threads: one at a time. Each function throws CudaError.
class DeviceFrames {
public:
    DeviceFrames() = default;
    DeviceFrames(const DeviceFrames&) = delete;
    DeviceFrames& operator=(const DeviceFrames&) = delete;
    virtual ~DeviceFrames() = default;

    // Returns a padded copy on the same GPU, once all that the default stream has queued is done.
    virtual Image copyOf(const ImageView& frame) = 0;
};

// This also makes the engine's context for that GPU the calling thread's current one.
std::unique_ptr<DeviceFrames> makeDeviceFrames(int gpu);

} // namespace kernelcam
