// Turns a JPEG's coefficients into BGR. All of it is whole-number arithmetic with the constants and the
// rounding of libjpeg's defaults, so the bytes are the same as that library's.
#pragma once

#include "jpeg/entropy.h"

namespace kernelcam {

// Returns a coefficient's place along the path that goes back and forth over a block's diagonals.
KERNELCAM_HOST_DEVICE constexpr int zigzagPlaceOf(int column, int row)
{
    const bool isSecondHalf = column + row > 7;
    const int x = isSecondHalf ? 7 - column : column;
    const int y = isSecondHalf ? 7 - row : row;
    const int place = (x + y) * (x + y + 1) / 2 + ((x + y) % 2 == 0 ? x : y);
    return isSecondHalf ? blockValues - 1 - place : place;
}

// This is Loeffler, Ligtenberg and Moschytz's inverse DCT (1989) of eight values that are `Stride` apart, in
// 13-bit fixed point.
template <int Stride, int Shift> KERNELCAM_HOST_DEVICE void inverseDct(int* values)
{
    const auto in = [values](int i) { return values[i * Stride]; };
    const int sum = (in(0) + in(4)) * 8192 + (1 << (Shift - 1));
    const int difference = (in(0) - in(4)) * 8192 + (1 << (Shift - 1));
    const int outer = 10703 * in(2) + 4433 * in(6);
    const int inner = 4433 * in(2) - 10704 * in(6);
    const int even[] = {sum + outer, difference + inner, difference - inner, sum - outer};
    const int odd[] = {11363 * in(1) + 9633 * in(3) + 6437 * in(5) + 2260 * in(7),
                       9633 * in(1) - 2259 * in(3) - 11362 * in(5) - 6436 * in(7),
                       6437 * in(1) - 11362 * in(3) + 2261 * in(5) + 9633 * in(7),
                       2260 * in(1) - 6436 * in(3) + 9633 * in(5) - 11363 * in(7)};
    KERNELCAM_UNROLL
    for (int i = 0; i < 4; ++i) {
        values[i * Stride] = (even[i] + odd[i]) >> Shift;
        values[(7 - i) * Stride] = (even[i] - odd[i]) >> Shift;
    }
}

// Transforms one block. A row of the grid is a row of MCUs, with each kind of block in a run of its own.
struct BlockTransform {
    struct alignas(16) Block {
        std::array<std::int16_t, blockValues> values;
    };

    JpegGeometry geometry;
    const JpegTables* tables;
    const Block* blocks;
    Plane luma;
    Plane blue;
    Plane red;
    JpegVerdict* verdict;

    KERNELCAM_HOST_DEVICE void operator()(int column, int y) const
    {
        const int x = column % geometry.mcus.width;
        const int inMcu = column / geometry.mcus.width;
        const int component = geometry.componentOf(inMcu);
        const Block block = blocks[(y * geometry.mcus.width + x) * geometry.blocksInMcu() + inMcu];

        // No picture gives values as large as this. libjpeg's 16-bit vectors overflow on them, and so would
        // our sums.
        constexpr int limit = 1 << 14;
        int values[blockValues];
        unsigned excess = 0;
        const auto bounded = [&excess](int value) {
            excess |= static_cast<unsigned>(value + limit);
            return clamped(value, -limit, limit);
        };
        KERNELCAM_UNROLL
        for (int row = 0; row < 8; ++row) {
            KERNELCAM_UNROLL
            for (int i = 0; i < 8; ++i)
                values[8 * row + i] = bounded(block.values[zigzagPlaceOf(i, row)] *
                                              tables->quantisers[component][zigzagPlaceOf(i, row)]);
        }
        KERNELCAM_UNROLL
        for (int i = 0; i < 8; ++i)
            inverseDct<8, 11>(values + i);

        const Size sampling = component == 0 ? geometry.sampling : Size{1, 1};
        const int place = component == 0 ? inMcu : 0;
        const Plane plane = component == 0 ? luma : component == 1 ? blue : red;
        KERNELCAM_UNROLL
        for (int row = 0; row < 8; ++row) {
            KERNELCAM_UNROLL
            for (int i = 0; i < 8; ++i)
                values[8 * row + i] = bounded(values[8 * row + i]);
            inverseDct<1, 18>(values + 8 * row);
            std::uint64_t eight = 0;
            KERNELCAM_UNROLL
            for (int i = 0; i < 8; ++i)
                eight |= static_cast<std::uint64_t>(clampToByte(values[8 * row + i] + 128)) << (8 * i);
            plane.rowOf<std::uint64_t>(8 * (y * sampling.height + place / sampling.width) +
                                       row)[x * sampling.width + place % sampling.width] = eight;
        }
        if (excess >= 2 * limit)
            sharedStore(verdict->isIrregular, 1);
    }
};

// Gives a pixel's colour. Along an axis that has half the chroma, the nearer sample counts three times as
// much as the other.
struct JpegColour {
    JpegGeometry geometry;
    Plane luma;
    Plane blue;
    Plane red;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        const int level = luma.row(y)[x];
        const int cb = geometry.components == 1 ? 0 : chromaAt(blue, x, y) - 128;
        const int cr = geometry.components == 1 ? 0 : chromaAt(red, x, y) - 128;
        const auto channel = [level](int change) {
            return static_cast<std::uint8_t>(clampToByte(level + ((change + 32768) >> 16)));
        };
        return {channel(116130 * cb), channel(-22554 * cb - 46802 * cr), channel(91881 * cr)};
    }

    KERNELCAM_HOST_DEVICE int chromaAt(Plane plane, int x, int y) const
    {
        if (geometry.sampling.width == 1)
            return plane.row(y)[x];
        const auto otherThan = [](int at, int length) {
            return clamped((at >> 1) + 2 * (at & 1) - 1, 0, (length - 1) >> 1);
        };
        const std::uint8_t* nearer = plane.row(y >> (geometry.sampling.height - 1));
        if (geometry.size.width <= 4) // libjpeg does not smooth so few samples.
            return nearer[x >> 1];
        const int beside = otherThan(x, geometry.size.width);
        const int across = 3 * nearer[x >> 1] + nearer[beside];
        if (geometry.sampling.height == 1)
            return (across + 1 + (x & 1)) >> 2;
        const std::uint8_t* further = plane.row(otherThan(y, geometry.size.height));
        return (3 * across + 3 * further[x >> 1] + further[beside] + 8 - (x & 1)) >> 4;
    }
};

} // namespace kernelcam
