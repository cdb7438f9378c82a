#pragma once

#include "common/files.h"
#include "source/mode.h"
#include <optional>
#include <vector>

namespace kernelcam {

struct CameraInfo {
    enum class Kind : std::uint8_t {
        Ordinary,
        Unfed,     // This is a virtual camera to which no program is sending pictures yet.
        RawSensor, // This is one of the many nodes of a sensor that only libcamera can set up.
        OwnOutput, // This is a virtual camera that Kernelcam feeds.
    };

    Path path;
    std::string id{}; // Unlike the path, this survives replugging. No other camera has it.
    std::string name{};
    std::vector<Mode> modes{};
    std::string problem{}; // If the camera cannot be opened, this says why.
    // The camera may have been remembered under these other ids, the likeliest first. An identical camera may
    // have them too.
    std::vector<std::string> aliases{};
    // This is its id if only the port tells it from an identical camera. Only USB cameras have one.
    std::string portId{};
    Kind kind = Kind::Ordinary;

    bool isKnownAs(std::string_view text) const;
    bool operator==(const CameraInfo&) const = default;
};

// Returns /dev, unless KERNELCAM_DEVICE_DIR names another folder, as it does for the tests' fake cameras.
Path deviceFolder();

// Returns what the kernel says about a node, or nothing. Anyone may read it, and reading does not wake the
// camera.
std::string sysfsAttribute(const Path& node, const Path& attribute);

// Tells whether the path looks like a camera's, whether or not one is plugged in.
bool isCameraPath(const Path& path);

enum class WithModes : std::uint8_t { No, Yes };

// Lists the ordinary cameras, which are the ones to offer.
std::vector<CameraInfo> listCameras(WithModes withModes = WithModes::No);

// Returns a message for each camera that listCameras() leaves out, with the reason and the remedy.
std::vector<std::string> unlistedCameras();

// These also find the cameras that are not listed.
std::optional<CameraInfo> findCameraOfKind(CameraInfo::Kind kind);
std::optional<CameraInfo> findCameraAt(const Path& path);
std::optional<CameraInfo> findCameraById(std::string_view id);
// Finds a camera by its id, or else the first whose name contains the text, in any letter case.
std::optional<CameraInfo> findCameraByName(std::string_view text);

} // namespace kernelcam
