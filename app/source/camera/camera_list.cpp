#include "source/camera/camera_list.h"

#include "core/text.h"
#include "source/camera/v4l2_device.h"

#include <cstdlib>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

std::vector<Path> entriesOf(const Path& folder)
{
    std::error_code ignored;
    std::vector<Path> entries(fs::directory_iterator(folder, ignored), {});
    std::ranges::sort(entries, {}, [](const Path& path) { return std::pair(path.native().size(), path); });
    return entries;
}

bool isNodeName(const std::string& name)
{
    constexpr std::string_view stem = "video";
    return name.starts_with(stem) && name.size() > stem.size() &&
           name.find_first_not_of("0123456789", stem.size()) == std::string::npos;
}

std::optional<std::string> stableLinkTo(const Path& node)
{
    for (const Path& link : entriesOf(deviceFolder() / "v4l/by-id")) {
        if (resolved(link) == resolved(node))
            return link.filename().string();
    }
    return std::nullopt;
}

// Anyone may read these, even without permission to open the node.
std::string sysfsAttribute(const Path& node, const char* attribute)
{
    try {
        return std::string(trimmed(readFile("/sys/class/video4linux" / node.filename() / attribute, 256)));
    } catch (const Error&) {
        return {};
    }
}

std::optional<CameraInfo> describe(const Path& node, WithModes withModes)
{
    try {
        const V4l2Device device(node);
        if (!device.givesPictures())
            return std::nullopt;
        return CameraInfo{node, stableLinkTo(node).value_or(device.name() + " at " + device.bus()),
                          device.name(), withModes == WithModes::Yes ? device.modes() : std::vector<Mode>{}};
    } catch (const SourceUnavailable& error) {
        std::error_code ignored;
        const std::string index = sysfsAttribute(node, "index"); // Metadata nodes come second.
        if (!fs::exists(node, ignored) || (!index.empty() && index != "0"))
            return std::nullopt;
        const std::string name = sysfsAttribute(node, "name");
        return CameraInfo{node,
                          stableLinkTo(node).value_or(node.string()),
                          name.empty() ? node.string() : name,
                          {},
                          error.what()};
    }
}

template <typename Predicate> std::optional<CameraInfo> findCamera(Predicate matches)
{
    const std::vector<CameraInfo> cameras = listCameras();
    const auto found = std::ranges::find_if(cameras, matches);
    return found == cameras.end() ? std::nullopt : std::optional(*found);
}

} // namespace

Path deviceFolder()
{
    const char* chosen = std::getenv("KERNELCAM_DEVICE_DIR");
    return chosen != nullptr ? chosen : "/dev";
}

bool isCameraPath(const Path& path)
{
    return (path.parent_path() == deviceFolder() && isNodeName(path.filename().string())) ||
           path.parent_path().parent_path() == deviceFolder() / "v4l";
}

std::vector<CameraInfo> listCameras(WithModes withModes)
{
    std::vector<CameraInfo> cameras;
    for (const Path& node : entriesOf(deviceFolder())) {
        auto camera = isNodeName(node.filename().string()) ? describe(node, withModes) : std::nullopt;
        if (!camera)
            continue;
        // One device may hold two cameras of one name, such as a laptop's colour and infrared ones.
        while (std::ranges::count(cameras, camera->id, &CameraInfo::id) > 0)
            camera->id += '+';
        cameras.push_back(*std::move(camera));
    }
    return cameras;
}

std::optional<CameraInfo> findCameraAt(const Path& path)
{
    return findCamera([&](const CameraInfo& camera) { return resolved(camera.path) == resolved(path); });
}

std::optional<CameraInfo> findCameraById(std::string_view id)
{
    return findCamera([&](const CameraInfo& camera) { return camera.id == id; });
}

std::optional<CameraInfo> findCameraByName(std::string_view text)
{
    if (auto camera = findCameraById(text))
        return camera;
    return findCamera([&](const CameraInfo& camera) {
        return lowerCase(camera.name).find(lowerCase(text)) != std::string::npos;
    });
}

} // namespace kernelcam
