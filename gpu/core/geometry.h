#pragma once

#include "core/image_view.h"
#include "params/shapes.h"

#include <optional>

namespace kernelcam {

// A mapping takes a place in one picture to the same place in another. It is a homography, and both places
// are fractions of their picture's sides, so it does not depend on the pictures' sizes.
struct Mapping {
    std::array<double, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1}; // It goes row by row.

    // Takes the corners of a picture, clockwise from its top left, to these four.
    static Mapping onto(const Polygon& corners);

    Corner operator()(Corner place) const;
    Mapping inverse() const;
    Mapping followedBy(const Mapping& next) const;

    bool operator==(const Mapping&) const = default;
};

// This is the real size of all that a view shows.
struct RealSize {
    double width;
    double height;
    std::string unit;

    bool operator==(const RealSize&) const = default;
};

// Says how many pixels a view has, and where they lie.
struct Geometry {
    Size size;
    // This is empty for a view that comes from the frame. For one that comes from a still, it is that still's
    // name.
    std::string origin{};
    Mapping toOrigin{};
    std::optional<RealSize> realSize{};

    // Views of different origins have no place in common, so one is stretched over the other.
    Mapping mappingTo(const Geometry& other) const;

    // Returns the pixel of the other view that is under the centre of one of this view's, if there is one.
    std::optional<Point> pixelIn(const Geometry& other, Point pixel) const;

    // Tells whether each pixel shows the same place as the other view's pixel does.
    bool matches(const Geometry& other) const { return size == other.size && mappingTo(other) == Mapping(); }

    bool operator==(const Geometry&) const = default;
};

} // namespace kernelcam
