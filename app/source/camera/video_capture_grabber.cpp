#include "common/mat.h"
#include "source/camera/grabber.h"
#include "source/camera/v4l2_formats.h"
#include "source/jpeg.h"

#include <opencv2/videoio.hpp>

#include <cmath>

namespace kernelcam {
namespace {

std::optional<Layout> rawLayoutOf(const v4l2_pix_format& format)
{
    const auto native = av::nativeView(*describePicture(format));
    return native ? std::optional(native->layout) : std::nullopt;
}

class VideoCaptureGrabber final : public Grabber {
public:
    VideoCaptureGrabber(const Path& path, const Mode& mode) : device_(path)
    {
        cv::VideoCapture& capture = captures_.front();
        if (!capture.open(path.string(), cv::CAP_V4L2))
            diagnose();
        capture.set(cv::CAP_PROP_CONVERT_RGB, 0);
        capture.set(cv::CAP_PROP_FOURCC, fourccNamed(mode.format));
        capture.set(cv::CAP_PROP_FRAME_WIDTH, mode.size.width);
        capture.set(cv::CAP_PROP_FRAME_HEIGHT, mode.size.height);
        if (mode.fps >= 1) // It takes whole rates only, and drivers round those up or to the nearest.
            capture.set(cv::CAP_PROP_FPS, std::floor(mode.fps + 0.01));

        const v4l2_pix_format format = device_.grantedFormat();
        if (!capture.isOpened() || !videoCaptureReads(format))
            diagnose();
        layout_ = rawLayoutOf(format);
    }

    bool wait(std::chrono::milliseconds timeout) override
    {
        try {
            return cv::VideoCapture::waitAny(captures_, ready_, std::chrono::nanoseconds(timeout).count());
        } catch (const cv::Exception&) {
            diagnose();
        }
    }

    Frame take(const ImagePool& pool) override
    {
        if (!layout_) {
            auto jpeg = std::make_shared<std::vector<std::uint8_t>>(); // The history keeps these very bytes.
            retrieve(*jpeg);
            Frame frame{decodeJpeg(*jpeg, pool)};
            frame.jpeg = std::move(jpeg);
            return frame;
        }
        Frame frame{pool.acquire(*layout_)};
        cv::Mat target = asMat(frame.image);
        if (layout_->format == PixelFormat::Nv12) // Its chroma follows as more rows of the same pitch.
            target = cv::Mat(target.rows * 3 / 2, target.cols, CV_8UC1, target.data, target.step);

        // OpenCV silently allocates instead, unless size and type are what it expects.
        cv::Mat filled = target;
        retrieve(filled);
        if (filled.data != target.data) {
            if (filled.total() * filled.elemSize() != target.total() * target.elemSize())
                throw CorruptFrame("An incomplete frame was skipped.");
            filled.reshape(target.channels(), target.rows).copyTo(target);
        }
        return frame;
    }

private:
    void retrieve(cv::OutputArray pixels)
    {
        try {
            if (captures_.front().retrieve(pixels))
                return;
        } catch (const cv::Exception&) {
            pixels.release();
        }
        device_.grantedFormat(); // Throws if the camera has gone.
        throw CorruptFrame("An empty frame was skipped.");
    }

    // OpenCV gives no causes, so ask the driver what it would say now.
    [[noreturn]] void diagnose()
    {
        captures_.front().release();
        device_.requestMode(device_.grantedMode());
        throwCameraError(device_.label(), EIO);
    }

    V4l2Device device_;
    std::vector<cv::VideoCapture> captures_{1}; // waitAny(), unlike read(), takes a time limit.
    std::vector<int> ready_;
    std::optional<Layout> layout_; // Empty for JPEG.
};

} // namespace

bool videoCaptureReads(const v4l2_pix_format& format)
{
    if (isJpeg(format.pixelformat))
        return true;
    const auto layout = rawLayoutOf(format);
    return layout && layout->format != PixelFormat::I420 && layout->width % 4 == 0 &&
           layout->height % 2 == 0 && static_cast<int>(format.bytesperline) <= layout->rowBytes(0);
}

std::unique_ptr<Grabber> grabWithVideoCapture(const Path& path, const Mode& mode)
{
    return std::make_unique<VideoCaptureGrabber>(path, mode);
}

} // namespace kernelcam
