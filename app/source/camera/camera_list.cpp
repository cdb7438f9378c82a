#include "source/camera/camera_list.h"

#include "base/text.h"
#include "source/camera/loopback_output.h"
#include "source/camera/v4l2_device.h"
#include <algorithm>
#include <cstdlib>
#include <fmt/format.h>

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

std::optional<std::string> udevLinkTo(const Path& node)
{
    for (const Path& link : entriesOf(deviceFolder() / "v4l/by-id")) {
        if (resolved(link) == resolved(node))
            return link.filename().string();
    }
    return std::nullopt;
}

// An id is typed in a shell, and a serial number may hold anything.
std::string asWord(std::string text)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789.:-";
    std::ranges::replace_if(
        text, [&](char letter) { return plain.find(lowerCase({&letter, 1})) == std::string_view::npos; },
        '_');
    return text;
}

// Holds a camera, and the facts from which its id is chosen once all the cameras are known.
struct Candidate {
    CameraInfo camera;
    std::string link{}; // udev gives two identical cameras one link, which may point at either.
    // These are its USB vendor, product and serial number, from which udev names that link.
    std::string product{};
    std::string serialId{}; // This is its id without the port. It is empty if there is no serial number.
};

void identifyOnUsb(Candidate& candidate, std::string_view bus)
{
    const Path& node = candidate.camera.path;
    const std::string interface = sysfsAttribute(node, "device/bInterfaceNumber");
    if (interface.empty())
        return;
    const std::string serial = sysfsAttribute(node, "device/../serial");
    candidate.product =
        fmt::format("usb-{}:{}{}{}", sysfsAttribute(node, "device/../idVendor"),
                    sysfsAttribute(node, "device/../idProduct"), serial.empty() ? "" : "-", asWord(serial));
    // A laptop's colour and infrared cameras are two interfaces, and one interface may have several streams.
    const std::string stream = sysfsAttribute(node, "index");
    const std::string id = candidate.product + "-if" + interface + (stream == "0" ? "" : "." + stream);
    candidate.serialId = serial.empty() ? "" : id;
    candidate.camera.portId = id + "@" + asWord(std::string(bus.substr(bus.starts_with("usb-") ? 4 : 0)));
}

std::optional<Candidate> examine(const Path& node, WithModes withModes)
{
    Candidate found{{node}, udevLinkTo(node).value_or("")};
    CameraInfo& camera = found.camera;
    try {
        const V4l2Device device(node);
        if (isOwnOutput(device))
            camera.kind = CameraInfo::Kind::OwnOutput;
        else if (device.isUnfed())
            camera.kind = CameraInfo::Kind::Unfed;
        else if (!device.givesPictures())
            return std::nullopt;
        else if (device.isRawSensor())
            camera.kind = CameraInfo::Kind::RawSensor;
        else if (withModes == WithModes::Yes)
            camera.modes = device.modes();
        camera.name = device.name();
        camera.id = device.name() + " at " + device.bus();
        identifyOnUsb(found, device.bus());
    } catch (const Error& error) {
        std::error_code ignored;
        const std::string index = sysfsAttribute(node, "index"); // Metadata nodes come second.
        if (!fs::exists(node, ignored) || (!index.empty() && index != "0"))
            return std::nullopt;
        const std::string name = sysfsAttribute(node, "name");
        camera.name = name.empty() ? node.string() : name;
        camera.id = node.string();
        camera.problem = error.what();
    }
    return found;
}

// Version 1.0 knew a camera by its udev link, or else by its name and bus. Both remain as aliases.
CameraInfo settleId(const Candidate& candidate, const std::vector<Candidate>& all)
{
    CameraInfo camera = candidate.camera;
    // Cheap cameras often share one serial number.
    const bool isSerialUnique =
        !candidate.serialId.empty() && std::ranges::count(all, candidate.serialId, &Candidate::serialId) == 1;
    std::vector ids{isSerialUnique ? candidate.serialId : camera.portId,
                    isSerialUnique ? camera.portId : candidate.serialId, candidate.link, camera.id};
    for (const Candidate& twin : all) {
        if (!candidate.product.empty() && twin.product == candidate.product && &twin != &candidate)
            ids.push_back(twin.link);
    }
    std::erase(ids, "");
    camera.id = ids.front();
    camera.aliases.assign(ids.begin() + 1, ids.end());
    return camera;
}

std::vector<CameraInfo> everyCamera(WithModes withModes = WithModes::No)
{
    std::vector<Candidate> candidates;
    for (const Path& node : entriesOf(deviceFolder())) {
        auto found = isNodeName(node.filename().string()) ? examine(node, withModes) : std::nullopt;
        if (!found)
            continue;
        // One device may hold several cameras of one name.
        const auto isNamesake = [&](const Candidate& other) {
            return other.link.empty() && other.camera.id == found->camera.id;
        };
        while (found->link.empty() && std::ranges::any_of(candidates, isNamesake))
            found->camera.id += '+';
        candidates.push_back(*std::move(found));
    }
    std::vector<CameraInfo> cameras;
    cameras.reserve(candidates.size());
    for (const Candidate& candidate : candidates)
        cameras.push_back(settleId(candidate, candidates));
    return cameras;
}

// The camera with the lowest rank is chosen, but never one whose rank is `noMatch`.
constexpr std::ptrdiff_t noMatch = 1000;
template <typename Rank> std::optional<CameraInfo> findCamera(Rank rank)
{
    const std::vector<CameraInfo> cameras = everyCamera();
    const auto found = std::ranges::min_element(cameras, {}, rank);
    return found == cameras.end() || rank(*found) == noMatch ? std::nullopt : std::optional(*found);
}

} // namespace

bool CameraInfo::isKnownAs(std::string_view text) const
{
    return id == text || std::ranges::count(aliases, text) > 0;
}

Path deviceFolder()
{
    const char* chosen = std::getenv("KERNELCAM_DEVICE_DIR");
    return chosen != nullptr ? chosen : "/dev";
}

std::string sysfsAttribute(const Path& node, const Path& attribute)
{
    const Path file = deviceFolder().parent_path() / "sys/class/video4linux" / node.filename() / attribute;
    try {
        return std::string(trimmed(readFile(file, 256)));
    } catch (const Error&) {
        return {};
    }
}

bool isCameraPath(const Path& path)
{
    return (path.parent_path() == deviceFolder() && isNodeName(path.filename().string())) ||
           path.parent_path().parent_path() == deviceFolder() / "v4l";
}

std::vector<CameraInfo> listCameras(WithModes withModes)
{
    std::vector<CameraInfo> cameras = everyCamera(withModes);
    std::erase_if(cameras,
                  [](const CameraInfo& camera) { return camera.kind != CameraInfo::Kind::Ordinary; });
    return cameras;
}

std::vector<std::string> unlistedCameras()
{
    std::vector<std::string> messages;
    for (const CameraInfo& camera : everyCamera()) {
        if (camera.kind == CameraInfo::Kind::Ordinary || camera.kind == CameraInfo::Kind::OwnOutput)
            continue;
        const std::string message = camera.kind == CameraInfo::Kind::Unfed ? unfedMessage(camera.name)
                                                                           : rawSensorMessage(camera.name);
        if (std::ranges::count(messages, message) == 0)
            messages.push_back(message);
    }
    return messages;
}

std::optional<CameraInfo> findCameraOfKind(CameraInfo::Kind kind)
{
    return findCamera([kind](const CameraInfo& camera) { return camera.kind == kind ? 0 : noMatch; });
}

std::optional<CameraInfo> findCameraAt(const Path& path)
{
    return findCamera(
        [&](const CameraInfo& camera) { return resolved(camera.path) == resolved(path) ? 0 : noMatch; });
}

std::optional<CameraInfo> findCameraById(std::string_view id)
{
    return findCamera([&](const CameraInfo& camera) -> std::ptrdiff_t {
        if (!camera.isKnownAs(id))
            return noMatch;
        return camera.id == id ? -1 : std::ranges::find(camera.aliases, id) - camera.aliases.begin();
    });
}

std::optional<CameraInfo> findCameraByName(std::string_view text)
{
    if (auto camera = findCameraById(text))
        return camera;
    return findCamera([&](const CameraInfo& camera) {
        const bool matches = lowerCase(camera.name).find(lowerCase(text)) != std::string::npos;
        return matches ? static_cast<std::ptrdiff_t>(camera.kind) : noMatch;
    });
}

} // namespace kernelcam
