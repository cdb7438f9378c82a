#include "common/mat.h"
#include "source/camera/grabber.h"
#include "source/camera/v4l2_formats.h"
#include "source/jpeg.h"
#include <cstdlib>
#include <fcntl.h>
#include <opencv2/videoio.hpp>
#include <set>

namespace kernelcam {
namespace {

// OpenCV's first grab starts the stream, and would then wait up to ten seconds for a frame, deaf to any
// request to stop. With no time to wait it returns at once, and the waiting is left to us. The variable is
// set before main(), because that is not safe once there are threads.
[[maybe_unused]] const int opencvNeverWaits = setenv("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "0", 1);

std::optional<Layout> rawLayoutOf(const v4l2_pix_format& format)
{
    const auto native = av::nativeView(*describePicture(format));
    return native ? std::optional(native->layout) : std::nullopt;
}

std::set<int> descriptorsOf(const Path& node)
{
    std::set<int> numbers;
    std::error_code ignored;
    const Path target = resolved(node);
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        if (std::filesystem::read_symlink(entry, ignored) == target)
            numbers.insert(std::stoi(entry.path().filename()));
    }
    return numbers;
}

// OpenCV does not give out its descriptor, and uvcvideo describes the buffers only to that one. So it is
// found among the descriptors of the process, as the one that is new and that has buffers.
std::optional<V4l2Device> openAndFindStream(cv::VideoCapture& capture, const Path& path)
{
    const std::set<int> before = descriptorsOf(path);
    if (!capture.open(path.string(), cv::CAP_V4L2))
        return std::nullopt;
    for (const int number : descriptorsOf(path)) {
        Descriptor copy(before.contains(number) ? -1 : fcntl(number, F_DUPFD_CLOEXEC, 0));
        if (!copy)
            continue;
        V4l2Device stream(path, std::move(copy));
        if (v4l2_buffer first = bufferNumbered(0); stream.ask(VIDIOC_QUERYBUF, &first)) {
            fcntl(number, F_SETFD, FD_CLOEXEC); // Otherwise a child process would keep the camera busy.
            return stream;
        }
    }
    return std::nullopt;
}

class VideoCaptureGrabber final : public Grabber {
public:
    VideoCaptureGrabber(const Path& path, const Mode& mode) : stream_(openOrExplain(path, mode))
    {
        capture_.set(cv::CAP_PROP_CONVERT_RGB, 0);
        capture_.set(cv::CAP_PROP_FOURCC, fourccNamed(mode.format));
        capture_.set(cv::CAP_PROP_FRAME_WIDTH, mode.size.width);
        capture_.set(cv::CAP_PROP_FRAME_HEIGHT, mode.size.height);
        stream_.requestRate(mode.fps); // OpenCV takes only whole rates.
        if (!videoCaptureReads(stream_))
            fail();
        layout_ = rawLayoutOf(stream_.grantedFormat());

        if (capture_.grab())
            giveBack();
        // This does nothing if OpenCV has started the stream. If it could not, this gives the reason.
        int type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        stream_.demand(VIDIOC_STREAMON, &type);
    }

    const V4l2Device& stream() const override { return stream_; }

    Frame take(const ImagePool& pool, const std::optional<v4l2_buffer>& buffer) override
    {
        grab();
        return layout_ ? takeRaw(pool.acquire(*layout_), buffer) : frameOfJpeg(takeJpeg(buffer));
    }

    void discard() override
    {
        grab();
        giveBack();
    }

private:
    V4l2Device openOrExplain(const Path& path, const Mode& mode)
    {
        if (auto stream = openAndFindStream(capture_, path))
            return *std::move(stream);
        // OpenCV gives no causes, so ask the driver what it would say now.
        capture_.release();
        const V4l2Device device(path);
        device.requestMode(mode);
        throwCameraError(device.label(), EIO);
    }

    [[noreturn]] void fail() const
    {
        stream_.grantedFormat(); // Throws a better reason if the camera has gone.
        throwCameraError(stream_.label(), EIO);
    }

    void grab()
    {
        if (!capture_.grab())
            fail();
    }

    // Retrieving a frame is also what gives its buffer back to the driver. OpenCV throws if it is empty.
    void retrieve(cv::OutputArray pixels)
    {
        try {
            capture_.retrieve(pixels);
        } catch (const cv::Exception&) {
            pixels.release();
        }
    }

    void giveBack()
    {
        cv::Mat unwanted;
        retrieve(unwanted);
    }

    // OpenCV keeps the last JPEG's length if that, rounded up to a multiple of four, is this one's. Up to
    // three bytes are then missing, so the end of such a JPEG is read from the driver's buffer.
    std::vector<std::uint8_t> takeJpeg(const std::optional<v4l2_buffer>& buffer)
    {
        std::vector<std::uint8_t> end;
        if (buffer && buffer->bytesused > 0 && buffer->bytesused % 4 == 0) {
            const auto memory = mapBuffer(stream_, *buffer);
            end.assign(memory.get() + buffer->bytesused - 3, memory.get() + buffer->bytesused);
        }
        std::vector<std::uint8_t> jpeg;
        retrieve(jpeg);
        const std::ptrdiff_t missing = buffer ? buffer->bytesused - std::ssize(jpeg) : 0;
        if (missing > 0 && missing <= std::ssize(end))
            jpeg.insert(jpeg.end(), end.end() - missing, end.end());
        return jpeg;
    }

    Frame takeRaw(Image image, const std::optional<v4l2_buffer>& buffer)
    {
        cv::Mat target = asMat(image);
        if (image.layout.format == PixelFormat::Nv12) // Its chroma follows as more rows of the same pitch.
            target = cv::Mat(target.rows * 3 / 2, target.cols, CV_8UC1, target.data, target.step);

        // OpenCV silently allocates instead, unless size and type are what it expects.
        cv::Mat filled = target;
        retrieve(filled);
        // OpenCV also fills up a short frame with the end of the previous one.
        const std::size_t bytes = target.total() * target.elemSize();
        if (filled.total() * filled.elemSize() != bytes || (buffer && buffer->bytesused < bytes))
            throw CorruptFrame("An incomplete frame was skipped.");
        if (filled.data != target.data)
            filled.reshape(target.channels(), target.rows).copyTo(target);
        return {std::move(image)};
    }

    cv::VideoCapture capture_;
    V4l2Device stream_;
    std::optional<Layout> layout_; // This is empty for JPEG.
};

} // namespace

bool videoCaptureReads(const V4l2Device& device)
{
    const v4l2_pix_format format = device.grantedFormat();
    // v4l2loopback does not tell a JPEG's length beforehand, which takeJpeg() needs.
    if (isJpeg(format.pixelformat))
        return !device.isLoopback();
    const auto layout = rawLayoutOf(format);
    return layout && layout->format != PixelFormat::I420 && layout->width % 4 == 0 &&
           layout->height % 2 == 0 && static_cast<int>(format.bytesperline) <= layout->rowBytes(0);
}

std::unique_ptr<Grabber> grabWithVideoCapture(const Path& path, const Mode& mode)
{
    return std::make_unique<VideoCaptureGrabber>(path, mode);
}

} // namespace kernelcam
