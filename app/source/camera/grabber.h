#pragma once

#include "source/camera/v4l2_buffers.h"

namespace kernelcam {

// Streams a camera in a mode that it offers. Throws SourceUnavailable and CorruptFrame.
class Grabber {
public:
    Grabber() = default;
    Grabber(const Grabber&) = delete;
    Grabber& operator=(const Grabber&) = delete;
    virtual ~Grabber() = default;

    // Returns the open device that owns the buffers. It becomes readable when a frame is ready.
    virtual const V4l2Device& stream() const = 0;

    // Each takes the frame that is ready. `buffer` is what peekAtBuffers() has said about that frame.
    virtual Frame take(const ImagePool& pool, const std::optional<v4l2_buffer>& buffer) = 0;
    virtual void discard() = 0;
};

// Tells whether cv::VideoCapture can be made to hand over whole frames in the device's present format.
bool videoCaptureReads(const V4l2Device& device);
std::unique_ptr<Grabber> grabWithVideoCapture(const Path& path, const Mode& mode);

// This is for all other cases, which docs/architecture.md lists.
std::unique_ptr<Grabber> grabDirectly(const Path& path, const Mode& mode);

} // namespace kernelcam
