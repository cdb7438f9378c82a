#pragma once

#include "core/image_view.h"

#include <optional>
#include <string>
#include <vector>

namespace kernelcam {

// A mode is a size, a rate and a format. In a request, a zero or an empty string leaves that part open.
struct Mode {
    Size size{};
    double fps = 0;
    std::string format{};

    bool operator==(const Mode&) const = default;
};

// Reads "1280x720@30:MJPG", of which any part may be left out. Throws UsageError.
Mode parseMode(std::string_view text);
std::string formatMode(const Mode& mode);

// Rounds a measured rate to a whole number, if it is within the fraction `tolerance` of one.
double roundedRate(double fps, double tolerance);

// Returns text such as "1280×720 · 30 fps · MJPG".
std::string describeMode(const Mode& mode);

// Returns the best of the modes that meet the request. By default that is the largest up to 1080p that
// reaches 30 fps, and is MJPG only where nothing else does.
std::optional<Mode> chooseMode(const std::vector<Mode>& modes, const Mode& request);

} // namespace kernelcam
