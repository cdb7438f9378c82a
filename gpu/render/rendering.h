#pragma once

#include "core/image.h"
#include <span>
#include <string>

namespace kernelcam {

struct PassInfo;

// A crop is a part of a picture, in that picture's pixels.
struct Crop {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    static Crop whole(Size picture) { return {0, 0, 1.0 * picture.width, 1.0 * picture.height}; }
    bool operator==(const Crop&) const = default;
};

// A rendering is some views, scaled and tiled on black for a screen or an encoder. Each pixel is the mean of
// the area that it covers, so thin edges survive shrinking. Where a view is enlarged, each pixel is copied
// from the nearest one, so it shows a value that the view really has.
struct Rendering {
    struct Tile {
        std::string view;
        Crop part;
        Rect place; // It must lie within the canvas.

        bool operator==(const Tile&) const = default;
    };

    Size size;
    std::vector<Tile> tiles;
    bool isForVideo = false;

    bool operator==(const Rendering&) const = default;

    // The result is opaque BGRA. For video it is I420 in BT.709, with the last row or column repeated to make
    // the sides even.
    Layout layout() const
    {
        return isForVideo ? Layout{roundUp(size.width, 2), roundUp(size.height, 2), PixelFormat::I420,
                                   ColourMatrix::Bt709}
                          : Layout{size.width, size.height, PixelFormat::Bgra};
    }
};

// Returns the part of the picture that a tile really shows. A part that is shrunk is first moved to whole
// pixels.
Crop partShown(const Rendering::Tile& tile, Size picture);

// This is the last pass of a plan. Its inputs are the views of all the tiles, in order.
const PassInfo& renderingPass();

// Does the same work for views that are in host memory. It takes one view for each tile.
Image renderOnCpu(const Rendering& rendering, std::span<const ImageView> views, const ImagePool& pool);

} // namespace kernelcam
