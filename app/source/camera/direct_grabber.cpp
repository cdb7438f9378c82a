#include "source/camera/grabber.h"
#include "source/camera/v4l2_formats.h"
#include "source/jpeg.h"
#include "source/video/picture_importer.h"

namespace kernelcam {
namespace {

// Closing the node ends the stream and frees the driver's buffers.
class DirectGrabber final : public Grabber {
public:
    DirectGrabber(const Path& path, const Mode& mode) : device_(path)
    {
        device_.requestMode(mode);
        format_ = device_.grantedFormat();
        picture_ = describePicture(format_);

        v4l2_requestbuffers request{};
        request.count = 4;
        request.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        request.memory = V4L2_MEMORY_MMAP;
        device_.demand(VIDIOC_REQBUFS, &request);
        for (std::uint32_t index = 0; index < request.count; ++index) {
            v4l2_buffer buffer = bufferNumbered(index);
            device_.demand(VIDIOC_QUERYBUF, &buffer);
            buffers_.push_back(mapBuffer(device_, buffer));
            device_.demand(VIDIOC_QBUF, &buffer);
        }
        device_.demand(VIDIOC_STREAMON, &request.type);
    }

    const V4l2Device& stream() const override { return device_; }

    Frame take(const ImagePool& pool, const std::optional<v4l2_buffer>& /*buffer*/) override
    {
        const Loan loan(device_);
        const std::span bytes(buffers_.at(loan.buffer.index).get(), loan.buffer.bytesused);
        if (isJpeg(format_.pixelformat))
            return frameOfJpeg({bytes.begin(), bytes.end()});
        pointAt(*picture_, format_, bytes);
        return importer_.import(*picture_, {}, pool);
    }

    void discard() override { const Loan loan(device_); }

private:
    // Holds the next filled buffer, and gives it back even if its frame cannot be read.
    struct Loan {
        explicit Loan(const V4l2Device& from) : device(from) { device.demand(VIDIOC_DQBUF, &buffer); }
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan() { device.ask(VIDIOC_QBUF, &buffer); }

        const V4l2Device& device;
        v4l2_buffer buffer = bufferNumbered(0);
    };

    V4l2Device device_;
    v4l2_pix_format format_{};
    av::Picture picture_;
    PictureImporter importer_;
    std::vector<std::shared_ptr<std::uint8_t>> buffers_;
};

} // namespace

std::unique_ptr<Grabber> grabDirectly(const Path& path, const Mode& mode)
{
    return std::make_unique<DirectGrabber>(path, mode);
}

} // namespace kernelcam
