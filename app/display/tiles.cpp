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

std::vector<Rect> arrangeTilesOnScreen(int count, Size picture, Size area, TileSpacing spacing)
{
    const auto covered = [](const std::vector<Rect>& tiles) {
        double pixels = 0;
        for (const Rect& tile : tiles)
            pixels += 1.0 * tile.size.width * tile.size.height;
        return pixels;
    };
    std::vector<Rect> best = arrangeTiles(count, picture, area, spacing);
    // Equal tiles are easier to compare, and four make a neat square.
    double toBeat = (count == 4 ? 1.6 : 1.2) * covered(best);
    for (int percent = 50; percent <= 72 && count >= 3 && count <= 5; ++percent) {
        const Size large = fitWithin(picture, {area.width * percent / 100, area.height - spacing.header});
        const Size rest{area.width - large.width - spacing.gap, large.height + spacing.header};
        std::vector<Rect> tiles = arrangeTiles(count - 1, picture, rest, spacing);
        const int first = tiles.front().x;
        int right = 0;
        for (const Rect& tile : tiles)
            right = std::max(right, tile.x + tile.size.width);
        tiles.push_back({right + spacing.gap, spacing.header, large});
        for (Rect& tile : tiles) {
            tile.x += (area.width - (right - first + spacing.gap + large.width)) / 2 - first;
            tile.y += (area.height - rest.height) / 2;
        }
        if (covered(tiles) > toBeat && rest.width > 4 * spacing.header && rest.height > 6 * spacing.header) {
            toBeat = covered(tiles);
            best = tiles;
        }
    }
    return best;
}

} // namespace kernelcam
