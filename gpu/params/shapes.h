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

// A zone with two corners is a counting line.
struct Zone {
    std::string name;
    Polygon corners;
};

inline constexpr std::size_t maxZones = 2000;

struct Rectangle {
    Corner first{0, 0};
    Corner last{1, 1};

    bool operator==(const Rectangle&) const = default;
};

// Tells whether the outline turns right at every corner, as a rectangle does from any side that it is seen
// from.
bool isConvexClockwise(const Polygon& corners);
bool crossesItself(const Polygon& corners);

// Returns the columns at which a row enters and leaves a polygon, in order. Each is the first pixel past that
// edge.
std::vector<int> crossingsOf(const Polygon& polygon, int y, int width, int height);

// The functions that parse throw UsageError with the cause.
std::vector<Polygon> parsePolygons(std::string_view text);
std::string formatPolygons(const std::vector<Polygon>& polygons);
std::vector<Zone> parseZones(std::string_view text); // A zone with no name is given a number.
std::string formatZones(const std::vector<Zone>& zones);
Polygon parseQuadrilateral(std::string_view text);
Rectangle parseRectangle(std::string_view text);
std::string formatRectangle(const Rectangle& rectangle);

} // namespace kernelcam
