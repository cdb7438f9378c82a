#pragma once

#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"
#include "filters/ingest/ingest_tile.cuh"

// One block blurs a tile and takes its gradient, in shared memory.
namespace kernelcam {

inline constexpr int greyHalo = classicRadius + 1;

// A tile with `Halo` more rows above and below, and one more vector to each side.
template <int Halo> struct SharedTile {
    static constexpr int rows = tileHeight + 2 * Halo;
    static constexpr int vectorsPerRow = threadsPerTileRow + 2;

    uint4 vectors[rows][vectorsPerRow];

    // Positions are relative to the tile's corner, and aligned for T.
    template <typename T> __device__ T& at(int x, int y)
    {
        return *reinterpret_cast<T*>(reinterpret_cast<std::uint8_t*>(vectors[y + Halo]) + vectorBytes + x);
    }
};

// Both stencils are symmetric, so reflecting the grey once reflects the blurred view too.
__device__ __forceinline__ void loadGreyTile(Plane plane, Size size, const TileRun& run,
                                             SharedTile<greyHalo>& grey)
{
    using Tile = SharedTile<greyHalo>;
    for (int i = threadIdx.x; i < Tile::rows * Tile::vectorsPerRow; i += tileThreads) {
        const int x = run.left + (i % Tile::vectorsPerRow - 1) * vectorBytes;
        const int y = min(run.top + i / Tile::vectorsPerRow - greyHalo, size.height - 1 + greyHalo);
        uint4 pixels{};
        if (x >= 0 && x < size.width) // Past L1, because other blocks wrote this during the launch.
            pixels = __ldcg(reinterpret_cast<const uint4*>(plane.row(reflect101(y, size.height)) + x));
        grey.vectors[i / Tile::vectorsPerRow][i % Tile::vectorsPerRow] = pixels;
    }
    __syncthreads();

    if (run.left > 0 && run.left + tileWidth + greyHalo <= size.width)
        return;
    if (threadIdx.x < Tile::rows * 2 * greyHalo) {
        const int y = static_cast<int>(threadIdx.x) / (2 * greyHalo) - greyHalo;
        const int distance = static_cast<int>(threadIdx.x) % (2 * greyHalo) - greyHalo;
        const int x = distance < 0 ? distance : size.width + distance;
        if (x >= run.left - greyHalo && x < run.left + tileWidth + greyHalo)
            grey.at<std::uint8_t>(x - run.left, y) =
                grey.at<std::uint8_t>(reflect101(x, size.width) - run.left, y);
    }
    __syncthreads();
}

// Each thread marches four columns down a few rows, two 16-bit sums to a register.
__device__ __forceinline__ void blurTile(SharedTile<greyHalo>& grey, SharedTile<1>& blurred)
{
    constexpr int columns = tileWidth / 4 + 2;
    constexpr int marches = tileThreads / columns;
    constexpr int marchRows = SharedTile<1>::rows / marches;
    static_assert(marches * marchRows == SharedTile<1>::rows);
    if (threadIdx.x >= marches * columns)
        return;
    const int x = 4 * (static_cast<int>(threadIdx.x) % columns - 1);
    const int top = static_cast<int>(threadIdx.x) / columns * marchRows - 1;

    unsigned sums[marchRows][2] = {};
#pragma unroll
    for (int row = -classicRadius; row < marchRows + classicRadius; ++row) {
        const unsigned centre = grey.at<unsigned>(x, top + row);
        const unsigned before = __funnelshift_r(grey.at<unsigned>(x - 4, top + row), centre, 16);
        const unsigned after = __funnelshift_r(centre, grey.at<unsigned>(x + 4, top + row), 16);
        // pairs[i] holds columns x + i - 2 and x + i.
        const unsigned pairs[6] = {evenBytes(before), oddBytes(before), evenBytes(centre),
                                   oddBytes(centre),  evenBytes(after), oddBytes(after)};
#pragma unroll
        for (int out = 0; out < marchRows; ++out) {
            const int distance = abs(out - row);
            if (distance > classicRadius)
                continue;
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                sums[out][i] += classicWeight(distance, 0) * pairs[i + 2] +
                                classicWeight(distance, 1) * (pairs[i + 1] + pairs[i + 3]) +
                                classicWeight(distance, 2) * (pairs[i] + pairs[i + 4]);
            }
        }
    }
#pragma unroll
    for (int out = 0; out < marchRows; ++out) {
        const auto [even, odd] = sums[out];
        blurred.at<unsigned>(x, top + out) =
            normaliseClassic(even & 0xFFFF) | normaliseClassic(odd & 0xFFFF) << 8 |
            normaliseClassic(even >> 16) << 16 | normaliseClassic(odd >> 16) << 24;
    }
}

__device__ __forceinline__ uint4 sobelRun(SharedTile<1>& blurred, const TileRun& run, Magnitude magnitude)
{
    const int x = run.lane * vectorBytes;
    Packed<3> rows[3] = {}; // The run in the middle, and a word of each neighbour.
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        rows[i].words[3] = blurred.at<unsigned>(x - 4, run.row + i - 1);
        rows[i].setVector(1, blurred.at<uint4>(x, run.row + i - 1));
        rows[i].words[8] = blurred.at<unsigned>(x + vectorBytes, run.row + i - 1);
    }
    Packed<1> levels{};
#pragma unroll
    for (int i = 0; i < vectorBytes; ++i) {
        const auto pixel = [&](int dx, int dy) { return rows[dy + 1][vectorBytes + i + dx]; };
        levels.fill(i, magnitude(gradientOf<GradientOperator::Sobel3>(pixel)));
    }
    return levels.vector(0);
}

} // namespace kernelcam
