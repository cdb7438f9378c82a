#pragma once

#include "common/files.h"
#include "source/mode.h"

namespace kernelcam {

struct CameraInfo {
    Path path;
    std::string id{}; // Survives replugging, unlike the path.
    std::string name{};
    std::vector<Mode> modes{};
    std::string problem{}; // Why it cannot be opened, if so.

    bool operator==(const CameraInfo&) const = default;
};

// /dev, unless KERNELCAM_DEVICE_DIR names another, as the tests' fake cameras do.
Path deviceFolder();

// Whether the path is of the kind that cameras have, be one plugged in or not.
bool isCameraPath(const Path& path);

enum class WithModes : std::uint8_t { No, Yes };
std::vector<CameraInfo> listCameras(WithModes withModes = WithModes::No);

std::optional<CameraInfo> findCameraAt(const Path& path);
std::optional<CameraInfo> findCameraById(std::string_view id);

// By its id, or else the first whose name contains the text, in any letter case.
std::optional<CameraInfo> findCameraByName(std::string_view text);

} // namespace kernelcam
