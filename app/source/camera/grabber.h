#pragma once

#include "source/camera/v4l2_device.h"

namespace kernelcam {

// Streams a camera that has been granted a mode. Throws SourceUnavailable and CorruptFrame.
class Grabber {
public:
    Grabber() = default;
    Grabber(const Grabber&) = delete;
    Grabber& operator=(const Grabber&) = delete;
    virtual ~Grabber() = default;

    // Whether a frame came in time. If so, take it.
    virtual bool wait(std::chrono::milliseconds timeout) = 0;
    virtual Frame take(const ImagePool& pool) = 0;
};

// cv::VideoCapture hands over raw frames whole only if their rows are not padded.
bool videoCaptureReads(const v4l2_pix_format& format);
std::unique_ptr<Grabber> grabWithVideoCapture(const Path& path, const Mode& mode);

// For padded rows, and for formats that need converting.
std::unique_ptr<Grabber> grabDirectly(const Path& path, const Mode& mode);

} // namespace kernelcam
