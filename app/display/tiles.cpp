#include "display/tiles.h"

#include <algorithm>
#include <cmath>

namespace kernelcam {

Size fitWithin(Size picture, Size area)
{
    const double scale = std::min(1.0 * area.width / picture.width, 1.0 * area.height / picture.height);
    const auto scaled = [scale](int side) {
        return std::max(1, static_cast<int>(std::lround(side * scale)));
    };
    return {scaled(picture.width), scaled(picture.height)};
}

Size largestSides(const std::vector<Size>& sizes)
{
    Size largest;
    for (const Size size : sizes)
        largest = {std::max(largest.width, size.width), std::max(largest.height, size.height)};
    return largest;
}

Rect centredIn(const Rect& cell, Size size)
{
    return {cell.x + (cell.size.width - size.width) / 2, cell.y + (cell.size.height - size.height) / 2, size};
}

std::vector<Rect> arrangeTiles(int count, Size picture, Size area, TileSpacing spacing)
{
    const auto [gap, header] = spacing;
    int columns = 1;
    Size tile;
    for (int across = 1; across <= count; ++across) {
        const int down = divideRoundingUp(count, across);
        const Size fitted = fitWithin(
            picture, {(area.width + gap) / across - gap, (area.height + gap) / down - gap - header});
        if (fitted.width + fitted.height > tile.width + tile.height) {
            tile = fitted;
            columns = across;
        }
    }

    const int stepX = tile.width + gap;
    const int stepY = tile.height + header + gap;
    const int left = std::max(0, (area.width + gap - columns * stepX) / 2);
    const int top = std::max(0, (area.height + gap - divideRoundingUp(count, columns) * stepY) / 2) + header;
    std::vector<Rect> tiles;
    tiles.reserve(count);
    for (int i = 0; i < count; ++i)
        tiles.push_back({left + i % columns * stepX, top + i / columns * stepY, tile});
    return tiles;
}

} // namespace kernelcam
