#pragma once

#include "filters/masks/components.h"

#include <cmath>
#include <utility>

namespace kernelcam {

// These are the mean colours of a blob's top, middle and bottom. They are zero unless the tracker uses them.
inline constexpr int lookBands = 3;
using BandColours = std::array<Colour, lookBands>;

struct FoundBlob {
    Blob blob;
    Moments moments;
    unsigned stamp; // It tells this frame's rows from those that an earlier one left in the same memory.
    BandColours colours;
};

// A place, a step or a velocity in the picture.
struct Offset {
    double x = 0;
    double y = 0;

    Offset operator+(Offset other) const { return {x + other.x, y + other.y}; }
    Offset operator-(Offset other) const { return {x - other.x, y - other.y}; }
    Offset operator*(double factor) const { return {x * factor, y * factor}; }
    double dot(Offset other) const { return x * other.x + y * other.y; }
    double cross(Offset other) const
    {
        return x * other.y - y * other.x;
    } // It is positive if `other` points to the right of this.
    double length() const { return std::sqrt(dot(*this)); }
};

// A sighting is a blob as the tracker sees it.
struct Sighting {
    Offset centre;
    Offset first; // These two are the corners of its box.
    Offset last;
    double area;

    static Sighting of(const FoundBlob& found)
    {
        const auto [first, last, area] = found.blob;
        return {
            Offset{static_cast<double>(found.moments.x) / area, static_cast<double>(found.moments.y) / area},
            {1.0 * first.x, 1.0 * first.y},
            {1.0 * last.x, 1.0 * last.y},
            1.0 * area};
    }

    Offset sides() const { return last - first + Offset{1, 1}; }
    Offset middle() const { return (first + last) * 0.5; }
    Sighting movedBy(Offset step) const { return {centre + step, first + step, last + step, area}; }

    bool holds(Offset place, Offset margin = {1, 1}) const
    {
        return place.x >= first.x - margin.x && place.x <= last.x + margin.x &&
               place.y >= first.y - margin.y && place.y <= last.y + margin.y;
    }

    Sighting joinedWith(const Sighting& other) const
    {
        return {centre + (other.centre - centre) * (other.area / (area + other.area)),
                {lesser(first.x, other.first.x), lesser(first.y, other.first.y)},
                {greater(last.x, other.last.x), greater(last.y, other.last.y)},
                area + other.area};
    }
};

} // namespace kernelcam
