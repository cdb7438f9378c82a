#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace kernelcam {

// Returns the setting by which Qt would find a screen, such as "DISPLAY=:0". Without one, Qt aborts.
inline std::optional<std::string> displaySetting()
{
    for (const std::string name : {"QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"}) {
        if (const char* value = std::getenv(name.c_str()); value != nullptr && *value != '\0')
            return name + "=" + value;
    }
    return std::nullopt;
}

} // namespace kernelcam
