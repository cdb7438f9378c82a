#include "source/camera/v4l2_device.h"

#include "core/text.h"
#include "source/camera/v4l2_formats.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>

#include <cmath>
#include <cstring>

namespace kernelcam {
namespace {

// Drivers fill these arrays without promising a terminator.
template <typename Array> std::string textOf(const Array& array)
{
    const auto* letters = reinterpret_cast<const char*>(&array);
    return std::string(trimmed({letters, strnlen(letters, sizeof array)}));
}

double rateOf(v4l2_fract interval)
{
    return interval.numerator == 0 ? 0 : static_cast<double>(interval.denominator) / interval.numerator;
}

std::optional<CameraControl::Type> typeOf(const v4l2_queryctrl& query)
{
    const std::uint32_t group = V4L2_CTRL_ID2CLASS(query.id);
    const bool aboutThePicture = group == V4L2_CTRL_CLASS_USER || group == V4L2_CTRL_CLASS_CAMERA ||
                                 group == V4L2_CTRL_CLASS_IMAGE_SOURCE || group == V4L2_CTRL_CLASS_IMAGE_PROC;
    constexpr std::uint32_t unusable = V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_READ_ONLY |
                                       V4L2_CTRL_FLAG_WRITE_ONLY | V4L2_CTRL_FLAG_HAS_PAYLOAD;
    if (!aboutThePicture || (query.flags & unusable) != 0)
        return std::nullopt;
    switch (query.type) {
    case V4L2_CTRL_TYPE_INTEGER: return CameraControl::Type::Number;
    case V4L2_CTRL_TYPE_BOOLEAN: return CameraControl::Type::Switch;
    case V4L2_CTRL_TYPE_MENU:
    case V4L2_CTRL_TYPE_INTEGER_MENU: return CameraControl::Type::Menu;
    default: return std::nullopt;
    }
}

std::map<int, std::string> menuOf(const V4l2Device& device, const v4l2_queryctrl& query)
{
    constexpr int longestMenu = 256;
    std::map<int, std::string> menu;
    for (int index = query.minimum; index <= std::min(query.maximum, longestMenu); ++index) {
        v4l2_querymenu item{};
        item.id = query.id;
        item.index = index;
        if (device.ask(VIDIOC_QUERYMENU, &item))
            menu[index] = query.type == V4L2_CTRL_TYPE_MENU ? textOf(item.name) : std::to_string(item.value);
    }
    return menu;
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

V4l2Device::V4l2Device(const Path& path)
    : file_(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)), label_(path.string())
{
    if (!file_)
        throwCameraError(label_, errno);
    v4l2_capability capability{};
    if (!ask(VIDIOC_QUERYCAP, &capability)) {
        if (errno == ENOTTY || errno == EINVAL)
            return;
        throwCameraError(label_, errno);
    }
    name_ = textOf(capability.card);
    bus_ = textOf(capability.bus_info);
    label_ = fmt::format("{} ({})", name_, path.string());
    const bool describesThisNode = (capability.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
    givesPictures_ = ((describesThisNode ? capability.device_caps : capability.capabilities) &
                      V4L2_CAP_VIDEO_CAPTURE) != 0;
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
    if (!ask(request, argument))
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
        // Of a range, offer the usual sizes and the largest.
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

    // The rate goes last, because a new format resets it. Not every driver lets it be set.
    v4l2_streamparm stream{};
    stream.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    stream.parm.capture.timeperframe = {1000, static_cast<std::uint32_t>(std::lround(mode.fps * 1000))};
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

std::vector<CameraControl> V4l2Device::controls() const
{
    std::vector<CameraControl> controls;
    v4l2_queryctrl query{};
    for (query.id = V4L2_CTRL_FLAG_NEXT_CTRL; ask(VIDIOC_QUERYCTRL, &query);
         query.id |= V4L2_CTRL_FLAG_NEXT_CTRL) {
        const auto type = typeOf(query);
        v4l2_control current{query.id, 0};
        if (!type || !ask(VIDIOC_G_CTRL, &current))
            continue;
        controls.push_back({query.id, textOf(query.name), *type, query.minimum, query.maximum,
                            std::max(query.step, 1), query.default_value, current.value,
                            (query.flags & V4L2_CTRL_FLAG_INACTIVE) == 0});
        if (type == CameraControl::Type::Menu)
            controls.back().menu = menuOf(*this, query);
    }
    return controls;
}

void V4l2Device::setControls(const ControlValues& values) const
{
    // A manual value is refused until its automatic switch is off, which may come later in the list.
    for (int round = 0; round < (values.size() > 1 ? 2 : 1); ++round) {
        for (const auto& [id, value] : values) {
            v4l2_control control{id, value};
            ask(VIDIOC_S_CTRL, &control);
        }
    }
}

} // namespace kernelcam
