#pragma once

#include "common/files.h"
#include "source/mode.h"
#include <optional>
#include <vector>

namespace kernelcam {

struct CameraInfo {
    enum class Kind : std::uint8_t {
        Ordinary,
        Unfed,     // A virtual camera to which no program is sending pictures yet.
        RawSensor, // One of the many nodes of a sensor that only libcamera can set up.
        OwnOutput, // A virtual camera that Kernelcam feeds.
    };

    Path path;
    std::string id{}; // Survives replugging, unlike the path, and is never shared with another camera.
    std::string name{};
    std::vector<Mode> modes{};
    std::string problem{}; // Why it cannot be opened, if so.
    // Other ids that it may have been remembered under, the likeliest first. A twin may have them too.
    std::vector<std::string> aliases{};
    std::string portId{}; // Its id if the port is all that tells it from a twin. Only USB cameras have one.
    Kind kind = Kind::Ordinary;

    bool isKnownAs(std::string_view text) const;
    bool operator==(const CameraInfo&) const = default;
};

// /dev, unless KERNELCAM_DEVICE_DIR names another, as the tests' fake cameras do.
Path deviceFolder();

// What the kernel says about a node, or nothing. Anyone may read it, and reading does not wake the camera.
std::string sysfsAttribute(const Path& node, const Path& attribute);

// Whether the path is of the kind that cameras have, be one plugged in or not.
bool isCameraPath(const Path& path);

enum class WithModes : std::uint8_t { No, Yes };

// The ordinary cameras, which are the ones to offer.
std::vector<CameraInfo> listCameras(WithModes withModes = WithModes::No);

// A message for each camera that listCameras() leaves out, with the reason and the remedy.
std::vector<std::string> unlistedCameras();

// These also find the cameras that are not listed.
std::optional<CameraInfo> findCameraOfKind(CameraInfo::Kind kind);
std::optional<CameraInfo> findCameraAt(const Path& path);
std::optional<CameraInfo> findCameraById(std::string_view id);
// By its id, or else the first whose name contains the text, in any letter case.
std::optional<CameraInfo> findCameraByName(std::string_view text);

} // namespace kernelcam
