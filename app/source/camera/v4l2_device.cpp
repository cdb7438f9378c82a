#include "source/camera/v4l2_device.h"

#include "base/text.h"
#include "source/camera/v4l2_formats.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>

#include <cmath>
#include <cstring>

namespace kernelcam {
namespace {

double rateOf(v4l2_fract interval)
{
    return interval.numerator == 0 ? 0 : static_cast<double>(interval.denominator) / interval.numerator;
}

} // namespace

void throwCameraError(std::string_view camera, int errorNumber)
{
    switch (errorNumber) {
    case EBUSY:
        throw SourceUnavailable(
            fmt::format("The camera {} is busy: another program is using it. Close that program.", camera));
    case EACCES:
    case EPERM:
        throw SourceUnavailable(
            fmt::format("You have no permission to use the camera {}. Run `sudo usermod -aG video "
                        "$USER`, then log in again.",
                        camera));
    case ENOENT:
    case ENODEV:
    case ENXIO:
        throw SourceUnavailable(
            fmt::format("The camera {} is not connected. Plug it in; `kernelcam devices` lists "
                        "those that are.",
                        camera));
    case ENOSPC:
        throw SourceUnavailable(
            fmt::format("USB has too little bandwidth left for the camera {}. Choose MJPG or a "
                        "smaller mode, or use another port.",
                        camera));
    default:
        throw SourceUnavailable(fmt::format("The camera {} failed: {}. Unplug it and plug it in again.",
                                            camera, systemMessage(errorNumber)));
    }
}

std::string unfedMessage(std::string_view camera)
{
    return fmt::format(
        "The virtual camera {} has no picture yet. Start the program that feeds it, such as OBS.", camera);
}

std::string rawSensorMessage(std::string_view camera)
{
    return fmt::format("The camera {} is a raw sensor, which only libcamera can set up. Install GStreamer's "
                       "libcamera plugin, and open the source gst:libcamerasrc.",
                       camera);
}

V4l2Device::V4l2Device(const Path& path)
    : V4l2Device(path, Descriptor(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)))
{
}

V4l2Device::V4l2Device(const Path& path, Descriptor file) : file_(std::move(file)), label_(path.string())
{
    if (!file_)
        throwCameraError(label_, errno);
    v4l2_capability capability{};
    if (!ask(VIDIOC_QUERYCAP, &capability)) {
        if (errno == ENOTTY || errno == EINVAL)
            return;
        throwCameraError(label_, errno);
    }
    name_ = driverText(capability.card);
    bus_ = driverText(capability.bus_info);
    label_ = fmt::format("{} ({})", name_, path.string());
    const bool describesThisNode = (capability.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
    capabilities_ = describesThisNode ? capability.device_caps : capability.capabilities;
    isLoopback_ = driverText(capability.driver) == "v4l2 loopback";
}

bool V4l2Device::ask(unsigned long request, void* argument) const
{
    int status = 0;
    do {
        status = ioctl(file_.get(), request, argument);
    } while (status < 0 && errno == EINTR);
    return status >= 0;
}

void V4l2Device::demand(unsigned long request, void* argument) const
{
    if (ask(request, argument))
        return;
    if (isRawSensor() && (errno == EPIPE || errno == ENOLINK || errno == EINVAL))
        throw Error(rawSensorMessage(label_));
    throwCameraError(label_, errno);
}

std::vector<Size> V4l2Device::sizesOf(std::uint32_t fourcc) const
{
    std::vector<Size> sizes;
    v4l2_frmsizeenum entry{};
    entry.pixel_format = fourcc;
    for (; ask(VIDIOC_ENUM_FRAMESIZES, &entry); ++entry.index) {
        if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
            sizes.push_back(
                {static_cast<int>(entry.discrete.width), static_cast<int>(entry.discrete.height)});
            continue;
        }
        // For a range of sizes, offer the usual ones and the largest.
        const v4l2_frmsize_stepwise range = entry.stepwise;
        const auto allowed = [](unsigned side, unsigned min, unsigned max, unsigned step) {
            return side >= min && side <= max && (side - min) % std::max(step, 1U) == 0;
        };
        for (const Size size :
             {Size{320, 240}, Size{640, 480}, Size{1280, 720}, Size{1920, 1080}, Size{3840, 2160}}) {
            if (allowed(size.width, range.min_width, range.max_width, range.step_width) &&
                allowed(size.height, range.min_height, range.max_height, range.step_height))
                sizes.push_back(size);
        }
        sizes.push_back({static_cast<int>(range.max_width), static_cast<int>(range.max_height)});
        break;
    }
    if (sizes.empty())
        sizes.push_back(grantedMode().size);
    return sizes;
}

std::vector<double> V4l2Device::ratesOf(std::uint32_t fourcc, Size size) const
{
    std::vector<double> rates;
    v4l2_frmivalenum entry{};
    entry.pixel_format = fourcc;
    entry.width = size.width;
    entry.height = size.height;
    for (; ask(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) {
        if (entry.type == V4L2_FRMIVAL_TYPE_DISCRETE) {
            rates.push_back(rateOf(entry.discrete));
            continue;
        }
        for (const double rate : {15, 30, 60}) {
            if (rate >= rateOf(entry.stepwise.max) && rate < rateOf(entry.stepwise.min))
                rates.push_back(rate);
        }
        rates.push_back(rateOf(entry.stepwise.min));
        break;
    }
    if (rates.empty())
        rates.push_back(grantedMode().fps);
    return rates;
}

std::vector<Mode> V4l2Device::modes() const
{
    std::vector<Mode> modes;
    v4l2_fmtdesc format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    for (; ask(VIDIOC_ENUM_FMT, &format); ++format.index) {
        if (!canDecode(format.pixelformat))
            continue;
        for (const Size size : sizesOf(format.pixelformat)) {
            for (const double fps : ratesOf(format.pixelformat, size)) {
                if (Mode mode{size, fps, fourccName(format.pixelformat)};
                    std::ranges::count(modes, mode) == 0)
                    modes.push_back(std::move(mode));
            }
        }
    }
    std::ranges::sort(modes, std::greater(), [](const Mode& mode) {
        return std::tie(mode.size.width, mode.size.height, mode.fps, mode.format);
    });
    return modes;
}

void V4l2Device::requestMode(const Mode& mode) const
{
    v4l2_format format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    format.fmt.pix.pixelformat = fourccNamed(mode.format);
    format.fmt.pix.width = mode.size.width;
    format.fmt.pix.height = mode.size.height;
    demand(VIDIOC_S_FMT, &format);

    requestRate(mode.fps); // It goes last, because a new format resets it.
}

// Not every driver lets the rate be set.
void V4l2Device::requestRate(double fps) const
{
    const AVRational rate = av_d2q(fps, 1'000'000);
    v4l2_streamparm stream{};
    stream.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    stream.parm.capture.timeperframe = {static_cast<std::uint32_t>(rate.den),
                                        static_cast<std::uint32_t>(rate.num)};
    if (fps > 0)
        ask(VIDIOC_S_PARM, &stream);
}

v4l2_pix_format V4l2Device::grantedFormat() const
{
    v4l2_format format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    demand(VIDIOC_G_FMT, &format);
    return format.fmt.pix;
}

Mode V4l2Device::grantedMode() const
{
    const v4l2_pix_format format = grantedFormat();
    v4l2_streamparm stream{};
    stream.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    return {{static_cast<int>(format.width), static_cast<int>(format.height)},
            ask(VIDIOC_G_PARM, &stream) ? rateOf(stream.parm.capture.timeperframe) : 0,
            fourccName(format.pixelformat)};
}

// A device that is being fed offers just the format that it is fed in. An idle one offers none in older
// versions of v4l2loopback, and all that it knows in newer ones.
bool V4l2Device::isUnfed() const
{
    const auto offersFormat = [this](std::uint32_t index) {
        v4l2_fmtdesc format{};
        format.index = index;
        format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        return ask(VIDIOC_ENUM_FMT, &format);
    };
    return isLoopback_ && (!givesPictures() || !offersFormat(0) || offersFormat(1));
}

} // namespace kernelcam
