#include "source/camera/loopback_output.h"
#include "source/camera/camera_list.h"
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

namespace kernelcam {

Path findIdleLoopback()
{
    if (const std::optional<CameraInfo> idle = findCameraOfKind(CameraInfo::Kind::Unfed))
        return idle->path;
    throw Error("There is no free v4l2loopback device for a virtual camera. Install the package "
                "v4l2loopback-dkms, and run "
                "`sudo modprobe v4l2loopback exclusive_caps=1 card_label=Kernelcam`.");
}

// A feeding Kernelcam holds a lock on the node, which the system drops however that program ends.
bool isOwnOutput(const V4l2Device& device)
{
    if (!device.isLoopback())
        return false;
    const bool isLocked = flock(device.descriptor(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(device.descriptor(), LOCK_UN);
    return isLocked;
}

LoopbackOutput::LoopbackOutput(const std::string& node, Size size, int fps)
    : device_(node.empty()        ? findIdleLoopback()
              : parseNumber(node) ? deviceFolder() / ("video" + node)
                                  : Path(node))
{
    if (!device_.isLoopback())
        throw Error(fmt::format("{} is not a v4l2loopback device, so it cannot be a virtual camera. "
                                "`kernelcam doctor` says how to get one.",
                                label()));
    if (!device_.isUnfed() || isOwnOutput(device_))
        throw Error(
            fmt::format("Another program is using the virtual camera {}. Close it there first.", label()));
    flock(device_.descriptor(), LOCK_EX);

    v4l2_format format{};
    format.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    v4l2_pix_format& pixels = format.fmt.pix;
    pixels.width = size.width;
    pixels.height = size.height;
    pixels.pixelformat = V4L2_PIX_FMT_YUYV;
    pixels.field = V4L2_FIELD_NONE;
    pixels.bytesperline = 2 * size.width;
    pixels.sizeimage = 2 * size.width * size.height;
    pixels.colorspace = V4L2_COLORSPACE_SRGB;
    device_.demand(VIDIOC_S_FMT, &format);
    if (pixels.pixelformat != V4L2_PIX_FMT_YUYV || std::cmp_not_equal(pixels.width, size.width) ||
        std::cmp_not_equal(pixels.height, size.height))
        throw Error(fmt::format("The virtual camera {} is fixed to another format. Load v4l2loopback again.",
                                label()));
    v4l2_streamparm rate{};
    rate.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    rate.parm.output.timeperframe = {1, static_cast<std::uint32_t>(fps)};
    device_.demand(VIDIOC_S_PARM, &rate);
}

void LoopbackOutput::write(std::span<const std::uint8_t> frame) const
{
    if (::write(device_.descriptor(), frame.data(), frame.size()) < 0 && errno != EAGAIN && errno != EINTR)
        throw Error(fmt::format("The virtual camera {} has stopped: {}.", label(), systemMessage(errno)));
}

} // namespace kernelcam
