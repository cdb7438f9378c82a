#pragma once

#include "core/image_view.h"

#include <vector>

namespace kernelcam {

struct TileSpacing {
    int gap = 0;
    int header = 0; // Each picture has this much room above it.

    bool operator==(const TileSpacing&) const = default;
};

// Returns the largest size within `area` that has the picture's shape.
Size fitWithin(Size picture, Size area);

// Returns the smallest size that holds each of these.
Size largestSides(const std::vector<Size>& sizes);

Rect centredIn(const Rect& cell, Size size);

// Returns the places of `count` pictures, in the centred grid that shows them largest.
std::vector<Rect> arrangeTiles(int count, Size picture, Size area, TileSpacing spacing = {});

// Where a grid would leave much of the area empty, this shows the last picture large, beside the others.
std::vector<Rect> arrangeTilesOnScreen(int count, Size picture, Size area, TileSpacing spacing);

} // namespace kernelcam
