// Shapes that are drawn on a picture. They are kept in shares of its sides, so they fit a source of any size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelcam {

// A place in a picture, in shares of its width and height from the top left corner.
struct Corner {
    double x;
    double y;

    bool operator==(const Corner&) const = default;
};

using Polygon = std::vector<Corner>;
inline constexpr int maxCorners = 200; // Of all of one parameter's polygons together.

struct Rectangle {
    Corner first{0, 0};
    Corner last{1, 1};

    bool operator==(const Rectangle&) const = default;
};

// The two that parse throw UsageError with the cause.
std::vector<Polygon> parsePolygons(std::string_view text);
std::string formatPolygons(const std::vector<Polygon>& polygons);
Rectangle parseRectangle(std::string_view text);
std::string formatRectangle(const Rectangle& rectangle);

} // namespace kernelcam
