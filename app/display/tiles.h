#pragma once

#include "core/image_view.h"

#include <vector>

namespace kernelcam {

struct TileSpacing {
    int gap = 0;
    int header = 0; // Room above each picture.

    bool operator==(const TileSpacing&) const = default;
};

// The largest size within `area` that has the picture's shape.
Size fitWithin(Size picture, Size area);

// Where `count` pictures go, in the centred grid that shows them largest.
std::vector<Rect> arrangeTiles(int count, Size picture, Size area, TileSpacing spacing = {});

} // namespace kernelcam
