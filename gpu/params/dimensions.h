#pragma once

#include "core/geometry.h"

namespace kernelcam {

// Reads a width and a height as people type them, such as "640x480" or "297 × 210 mm". The unit is empty
// for pixels. Returns nothing unless there are two numbers, and throws UsageError if they are no size.
std::optional<RealSize> parseDimensions(std::string_view text);
std::string formatDimensions(const RealSize& size);

// Rounds each side, and makes it at least one pixel.
Size wholePixels(double width, double height);

struct RealLength {
    double length;
    std::string unit;
};

// Reads a length such as "0.25 mm". Returns nothing for an empty text, and throws UsageError with the cause
// for a bad one.
std::optional<RealLength> parseRealLength(std::string_view text);

} // namespace kernelcam
