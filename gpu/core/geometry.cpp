#include "core/geometry.h"

namespace kernelcam {

// The two weights are what makes the fourth corner fit. They are 0 for a parallelogram.
Mapping Mapping::onto(const Polygon& corners)
{
    const auto [a, b, c, d] = std::array{corners.at(0), corners.at(1), corners.at(2), corners.at(3)};
    const Corner skew{a.x - b.x + c.x - d.x, a.y - b.y + c.y - d.y};
    const Corner right{b.x - c.x, b.y - c.y};
    const Corner bottom{d.x - c.x, d.y - c.y};
    const auto cross = [](Corner one, Corner other) { return one.x * other.y - one.y * other.x; };
    const double g = cross(skew, bottom) / cross(right, bottom);
    const double h = cross(right, skew) / cross(right, bottom);
    return {{b.x - a.x + g * b.x, d.x - a.x + h * d.x, a.x, b.y - a.y + g * b.y, d.y - a.y + h * d.y, a.y, g,
             h, 1}};
}

Corner Mapping::operator()(Corner place) const
{
    const auto row = [&](int first) {
        return matrix[first] * place.x + matrix[first + 1] * place.y + matrix[first + 2];
    };
    return {row(0) / row(6), row(3) / row(6)};
}

// A homography can be scaled freely, so the adjugate serves as the inverse.
Mapping Mapping::inverse() const
{
    const auto at = [this](int row, int column) { return matrix[row % 3 * 3 + column % 3]; };
    Mapping adjugate;
    for (int i = 0; i < 9; ++i) {
        const int row = i % 3;
        const int column = i / 3;
        adjugate.matrix[i] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                             at(row + 1, column + 2) * at(row + 2, column + 1);
    }
    return adjugate;
}

Mapping Mapping::followedBy(const Mapping& next) const
{
    Mapping both;
    both.matrix.fill(0);
    for (int i = 0; i < 9; ++i) {
        for (int k = 0; k < 3; ++k)
            both.matrix[i] += next.matrix[i / 3 * 3 + k] * matrix[k * 3 + i % 3];
    }
    return both;
}

Mapping Geometry::mappingTo(const Geometry& other) const
{
    if (origin != other.origin || toOrigin == other.toOrigin)
        return {};
    return toOrigin.followedBy(other.toOrigin.inverse());
}

std::optional<Point> Geometry::pixelIn(const Geometry& other, Point pixel) const
{
    const auto [x, y] = mappingTo(other)({(pixel.x + 0.5) / size.width, (pixel.y + 0.5) / size.height});
    if (x >= 0 && x < 1 && y >= 0 && y < 1)
        return Point{static_cast<int>(x * other.size.width), static_cast<int>(y * other.size.height)};
    return std::nullopt;
}

} // namespace kernelcam
