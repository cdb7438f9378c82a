#pragma once

#include "core/image_view.h"

#include <optional>
#include <string>
#include <vector>

namespace kernelcam {

// A size, rate and format. In a request, a zero or an empty string leaves that part open.
struct Mode {
    Size size{};
    double fps = 0;
    std::string format{};

    bool operator==(const Mode&) const = default;
};

// Reads "1280x720@30:MJPG", of which any part may be left out. Throws UsageError.
Mode parseMode(std::string_view text);
std::string formatMode(const Mode& mode);

// A measured rate, made whole if it is within that share of a whole number.
double roundedRate(double fps, double tolerance);

// Such as "1280×720 · 30 fps · MJPG".
std::string describeMode(const Mode& mode);

// The best of the modes that meet the request: by default the largest up to 1080p that reaches
// 30 fps, and MJPG only where nothing else does.
std::optional<Mode> chooseMode(const std::vector<Mode>& modes, const Mode& request);

} // namespace kernelcam
