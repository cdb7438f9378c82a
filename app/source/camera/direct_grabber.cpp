#include "source/camera/grabber.h"
#include "source/camera/v4l2_formats.h"
#include "source/video/picture_importer.h"

#include <poll.h>
#include <sys/mman.h>

namespace kernelcam {
namespace {

v4l2_buffer bufferNumbered(std::uint32_t index)
{
    v4l2_buffer buffer{};
    buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    buffer.memory = V4L2_MEMORY_MMAP;
    buffer.index = index;
    return buffer;
}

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
            void* memory =
                mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device_.descriptor(), buffer.m.offset);
            if (memory == MAP_FAILED)
                throwCameraError(device_.label(), errno);
            buffers_.emplace_back(memory, [length = buffer.length](void* mapped) { munmap(mapped, length); });
            device_.demand(VIDIOC_QBUF, &buffer);
        }
        device_.demand(VIDIOC_STREAMON, &request.type);
    }

    bool wait(std::chrono::milliseconds timeout) override
    {
        if (held_) {
            device_.demand(VIDIOC_QBUF, &buffer_);
            held_ = false;
        }
        pollfd watched{device_.descriptor(), POLLIN, 0};
        if (poll(&watched, 1, static_cast<int>(timeout.count())) <= 0)
            return false;
        buffer_ = bufferNumbered(0);
        held_ = device_.ask(VIDIOC_DQBUF, &buffer_);
        if (!held_ && (errno != EAGAIN || (watched.revents & POLLERR) != 0))
            throwCameraError(device_.label(), errno);
        return held_;
    }

    Frame take(const ImagePool& pool) override
    {
        if ((buffer_.flags & V4L2_BUF_FLAG_ERROR) != 0)
            throw CorruptFrame("A damaged frame was skipped.");
        pointAt(*picture_, format_,
                {static_cast<std::uint8_t*>(buffers_.at(buffer_.index).get()), buffer_.bytesused});
        return importer_.import(*picture_, {}, pool);
    }

private:
    V4l2Device device_;
    v4l2_pix_format format_{};
    av::Picture picture_;
    PictureImporter importer_;
    std::vector<std::shared_ptr<void>> buffers_;
    v4l2_buffer buffer_{};
    bool held_ = false;
};

} // namespace

std::unique_ptr<Grabber> grabDirectly(const Path& path, const Mode& mode)
{
    return std::make_unique<DirectGrabber>(path, mode);
}

} // namespace kernelcam
