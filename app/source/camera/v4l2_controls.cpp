#include "source/camera/v4l2_controls.h"

#include <algorithm>
#include <array>

namespace kernelcam {
namespace {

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
            menu[index] =
                query.type == V4L2_CTRL_TYPE_MENU ? driverText(item.name) : std::to_string(item.value);
    }
    return menu;
}

bool drivesMotor(const v4l2_queryctrl& query)
{
    constexpr std::array<std::uint32_t, 8> movements{
        V4L2_CID_PAN_SPEED,     V4L2_CID_TILT_SPEED,    V4L2_CID_ZOOM_CONTINUOUS, V4L2_CID_PAN_RELATIVE,
        V4L2_CID_TILT_RELATIVE, V4L2_CID_ZOOM_RELATIVE, V4L2_CID_FOCUS_RELATIVE,  V4L2_CID_IRIS_RELATIVE};
    return std::ranges::count(movements, query.id) > 0;
}

std::map<std::uint32_t, v4l2_queryctrl> queryControls(const V4l2Device& device)
{
    std::map<std::uint32_t, v4l2_queryctrl> found;
    const auto followListFrom = [&](std::uint32_t id) {
        v4l2_queryctrl query{};
        query.id = id | V4L2_CTRL_FLAG_NEXT_CTRL;
        while (device.ask(VIDIOC_QUERYCTRL, &query) && found.emplace(query.id, query).second)
            query.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
    };
    followListFrom(0);

    // The driver's list ends at any control that fails its query, and does not say which that is. So the
    // standard controls that it has not named are asked for by number.
    constexpr std::uint32_t standardPerClass = 64;
    for (const std::uint32_t first : {V4L2_CID_BASE, V4L2_CID_CAMERA_CLASS_BASE}) {
        for (std::uint32_t id = first; id < first + standardPerClass; ++id) {
            v4l2_queryctrl query{};
            query.id = id;
            if (!found.contains(id) && device.ask(VIDIOC_QUERYCTRL, &query)) {
                found.emplace(id, query);
                followListFrom(id);
            }
        }
    }
    return found;
}

} // namespace

std::vector<CameraControl> readControls(const V4l2Device& device)
{
    std::vector<CameraControl> controls;
    for (const auto& [id, query] : queryControls(device)) {
        const auto type = typeOf(query);
        v4l2_control current{id, 0};
        if (!type || !device.ask(VIDIOC_G_CTRL, &current))
            continue;
        controls.push_back({id, driverText(query.name), *type, query.minimum, query.maximum,
                            std::max(query.step, 1), query.default_value, current.value,
                            (query.flags & V4L2_CTRL_FLAG_INACTIVE) == 0});
        controls.back().drivesMotor = drivesMotor(query);
        if (type == CameraControl::Type::Menu)
            controls.back().menu = menuOf(device, query);
    }
    return controls;
}

void writeControls(const V4l2Device& device, const ControlValues& values)
{
    // A manual value is refused until its automatic switch is off, which may come later in the list.
    for (int round = 0; round < (values.size() > 1 ? 2 : 1); ++round) {
        for (const auto& [id, value] : values) {
            v4l2_control control{id, value};
            device.ask(VIDIOC_S_CTRL, &control);
        }
    }
}

} // namespace kernelcam
