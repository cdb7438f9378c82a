#pragma once

#include "render/rendering.h"

#include <algorithm>

namespace kernelcam {

// A viewport is the part of the picture that every tile shows. It is kept as fractions of the picture, so it
// survives a change of size.
struct Viewport {
    double zoom = 1;
    double left = 0;
    double top = 0;

    bool operator==(const Viewport&) const = default;

    Crop of(Size picture) const
    {
        return {left * picture.width, top * picture.height, picture.width / zoom, picture.height / zoom};
    }

    // The distances are fractions of a tile.
    Viewport panned(double right, double down) const
    {
        const double most = 1 - 1 / zoom;
        return {zoom, std::clamp(left + right / zoom, 0.0, most), std::clamp(top + down / zoom, 0.0, most)};
    }

    // Zooms about the point (x, y), which is given as fractions of a tile.
    Viewport zoomed(double factor, double x, double y, Size picture) const
    {
        constexpr double fewestPixels = 5;
        const double next = std::clamp(zoom * factor, 1.0,
                                       std::max(1.0, std::min(picture.width, picture.height) / fewestPixels));
        return Viewport{next, left + x / zoom, top + y / zoom}.panned(-x, -y);
    }
};

} // namespace kernelcam
