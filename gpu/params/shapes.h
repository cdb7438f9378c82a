// These shapes are drawn on a picture. They are kept as fractions of its sides, so they fit a source of any
// size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelcam {

// A corner is given as fractions of the picture's width and height, from its top left.
struct Corner {
    double x;
    double y;

    bool operator==(const Corner&) const = default;
};

using Polygon = std::vector<Corner>;
inline constexpr int maxCorners = 200; // This limit is for all of one parameter's polygons together.

struct Rectangle {
    Corner first{0, 0};
    Corner last{1, 1};

    bool operator==(const Rectangle&) const = default;
};

// Tells whether the outline turns right at every corner, as a rectangle does from any side that it is seen
// from.
bool isConvexClockwise(const Polygon& corners);

// The functions that parse throw UsageError with the cause.
std::vector<Polygon> parsePolygons(std::string_view text);
std::string formatPolygons(const std::vector<Polygon>& polygons);
Polygon parseQuadrilateral(std::string_view text);
Rectangle parseRectangle(std::string_view text);
std::string formatRectangle(const Rectangle& rectangle);

} // namespace kernelcam
