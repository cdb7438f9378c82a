#pragma once

#include "source/mode.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kernelcam {

// Describes one of a camera's own controls, as its driver does.
struct CameraControl {
    enum class Type : std::uint8_t { Number, Switch, Menu };

    std::uint32_t id = 0;
    std::string name{};
    Type type = Type::Number;
    int min = 0;
    int max = 0;
    int step = 1;
    int defaultValue = 0;
    int value = 0;
    bool active = true; // This is false while an automatic switch has taken the control over.
    std::map<int, std::string> menu{};
    bool drivesMotor = false; // It sets a movement, not a position, so it is never saved, restored or reset.

    bool operator==(const CameraControl&) const = default;
};

using ControlValues = std::map<std::uint32_t, int>;

// Holds what the user last chose for a camera.
struct CameraMemory {
    Mode mode{};
    ControlValues controls{};

    bool operator==(const CameraMemory&) const = default;
};

using CameraMemories = std::map<std::string, CameraMemory>; // These are keyed by the camera's id.

// Returns what is remembered under the first of a camera's ids that has an entry.
inline CameraMemory recallCamera(const CameraMemories& memories, const std::vector<std::string>& ids)
{
    for (const std::string& id : ids) {
        if (const auto found = memories.find(id); found != memories.end())
            return found->second;
    }
    return {};
}

} // namespace kernelcam
