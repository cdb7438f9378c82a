#pragma once

#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"
#include "filters/ingest/ingest_tile.cuh"

// One block blurs a tile and takes its gradient, in shared memory.
namespace kernelcam {

inline constexpr int greyHalo = classicRadius + 1;

struct EdgeArguments {
    Target grey;
    Target blurred;
    Target sobel;
    Magnitude magnitude;

    // Only a TunedEdgeTile reads these.
    GradientOperator gradient = GradientOperator::Sobel3;
    bool isClassic = true;
    SeparableBlur blur{};
};

// Holds a tile's bytes, with `Halo` more rows above and below, and one more vector on each side.
template <int Height, int Halo> struct SharedRows {
    static constexpr int rows = Height + 2 * Halo;
    static constexpr int vectorsPerRow = threadsPerTileRow + 2;
    uint4 vectors[rows][vectorsPerRow];

    // Positions are relative to the tile's corner, and aligned for T.
    template <typename T> __device__ T& at(int x, int y)
    {
        return *reinterpret_cast<T*>(reinterpret_cast<std::uint8_t*>(vectors[y + Halo]) + vectorBytes + x);
    }
};

template <int Height> class EdgeTile {
public:
    // `runAt(x, y, isOwn)` returns the grey of 16 pixels of the picture. `isOwn` is false for pixels of the
    // halo. Both stencils are symmetric, so reflecting the grey at the border reflects the blurred view too.
    template <typename RunAt>
    __device__ void load(Point corner, Size size, const EdgeArguments& /*edges*/, RunAt runAt)
    {
        const auto run = [&](int x, int y, bool isOwn) {
            const int row = reflect101(min(corner.y + y, size.height - 1 + greyHalo), size.height);
            return corner.x + x >= 0 && corner.x + x < size.width ? runAt(corner.x + x, row, isOwn) : uint4{};
        };
        const int thread = static_cast<int>(threadIdx.x);
        const int x = thread % threadsPerTileRow * vectorBytes;
        for (int y = thread / threadsPerTileRow - greyHalo; y < Height + greyHalo; y += tileHeight)
            grey_.template at<uint4>(x, y) = run(x, y, y >= 0 && y < Height && corner.y + y < size.height);

        // The threads that had the fewest rows do the sides. One word of each run is kept, and the compiler
        // drops the work for the other three.
        constexpr int quarter = tileThreads / 4;
        static_assert(Grey::rows <= quarter && greyHalo <= 4);
        if (const int y = thread % quarter - greyHalo; y < Height + greyHalo) {
            if (thread / quarter == 2)
                grey_.template at<unsigned>(-4, y) = run(-vectorBytes, y, false).w;
            else if (thread / quarter == 3)
                grey_.template at<unsigned>(tileWidth, y) = run(tileWidth, y, false).x;
        }
        __syncthreads();
        if (corner.x == 0 || corner.x + tileWidth + greyHalo > size.width)
            reflectColumns(corner.x, size.width);
    }

    __device__ void filter(Point corner, Size size, const EdgeArguments& edges)
    {
        const auto forEachRun = [&](auto visit) {
            const int x = static_cast<int>(threadIdx.x) % threadsPerTileRow * vectorBytes;
            for (int y = threadIdx.x / threadsPerTileRow; y < Height; y += tileHeight) {
                if (corner.x + x < size.width && corner.y + y < size.height)
                    visit(x, y);
            }
        };
        // The grey is written out first, so that the bus is busy during the blur.
        forEachRun([&](int x, int y) {
            store(edges.grey, corner.x + x, corner.y + y, grey_.template at<uint4>(x, y));
        });
        blur();
        __syncthreads();
        forEachRun([&](int x, int y) {
            store(edges.blurred, corner.x + x, corner.y + y, blurred_.template at<uint4>(x, y));
            if (!edges.sobel)
                return;
            // With the norm as a constant, no pixel has to branch on it. nvcc 12.0 wrongly calls `gain`
            // unused.
            [[maybe_unused]] const float gain = edges.magnitude.gain;
            store(edges.sobel, corner.x + x, corner.y + y,
                  edges.magnitude.norm == GradientNorm::L2 ? sobelRun(x, y, {GradientNorm::L2, gain})
                                                           : sobelRun(x, y, {GradientNorm::L1, gain}));
        });
    }

private:
    using Grey = SharedRows<Height, greyHalo>;
    using Blurred = SharedRows<Height, 1>;

    __device__ void reflectColumns(int left, int width)
    {
        for (int i = threadIdx.x; i < Grey::rows * 2 * greyHalo; i += tileThreads) {
            const int y = i / (2 * greyHalo) - greyHalo;
            const int distance = i % (2 * greyHalo) - greyHalo;
            const int x = distance < 0 ? distance : width + distance;
            if (x >= left - greyHalo && x < left + tileWidth + greyHalo)
                grey_.template at<std::uint8_t>(x - left, y) =
                    grey_.template at<std::uint8_t>(reflect101(x, width) - left, y);
        }
        __syncthreads();
    }

    // Each thread blurs four columns, moving down a few rows.
    __device__ void blur()
    {
        constexpr int columns = tileWidth / 4 + 2;
        constexpr int marchRows = 6;
        static_assert(Blurred::rows % marchRows == 0);

        for (int march = threadIdx.x; march < Blurred::rows / marchRows * columns; march += tileThreads) {
            const int x = 4 * (march % columns - 1);
            const int top = march / columns * marchRows - 1;
            unsigned rows[marchRows + 2 * classicRadius][3];
#pragma unroll
            for (int i = 0; i < (marchRows + 2 * classicRadius) * 3; ++i)
                rows[i / 3][i % 3] =
                    grey_.template at<unsigned>(x + 4 * (i % 3 - 1), top + i / 3 - classicRadius);
#pragma unroll
            for (int y = 0; y < marchRows; ++y) {
                unsigned scaled[4];
#pragma unroll
                for (int i = 0; i < 4; ++i) {
                    const int sum = weighSquare<classicRadius>(
                        rows + y, 4 + i, [](int dx, int dy) { return classicWeight(abs(dy), abs(dx)); });
                    scaled[i] = classicInTopByte(sum);
                }
                blurred_.template at<unsigned>(x, top + y) = gatherByte<3>(scaled);
            }
        }
    }

    __device__ __forceinline__ uint4 sobelRun(int x, int y, Magnitude magnitude)
    {
        unsigned rows[3][6]; // Each row holds the run in the middle, and one word of each neighbouring run.
#pragma unroll
        for (int i = 0; i < 3; ++i) {
            const uint4 run = blurred_.template at<uint4>(x, y + i - 1);
            rows[i][0] = blurred_.template at<unsigned>(x - 4, y + i - 1);
            rows[i][1] = run.x;
            rows[i][2] = run.y;
            rows[i][3] = run.z;
            rows[i][4] = run.w;
            rows[i][5] = blurred_.template at<unsigned>(x + vectorBytes, y + i - 1);
        }
        const auto across = [](int dx, int dy) { return dx * (2 - abs(dy)); };
        const auto down = [&](int dx, int dy) { return across(dy, dx); };
        unsigned levels[vectorBytes];
#pragma unroll
        for (int i = 0; i < vectorBytes; ++i)
            levels[i] = magnitude({weighSquare<1>(rows, 4 + i, across), weighSquare<1>(rows, 4 + i, down)});
        return gatherVector<0>(levels);
    }

    Grey grey_;
    Blurred blurred_;
};

} // namespace kernelcam
