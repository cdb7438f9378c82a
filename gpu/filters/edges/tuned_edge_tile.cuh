#pragma once

#include "filters/edges/edge_tile.cuh"

namespace kernelcam {

// Does what an EdgeTile does, for any blur and any gradient. It is several times slower, but that time is
// hidden behind the transfer over the bus.
class TunedEdgeTile {
public:
    template <typename RunAt>
    __device__ void load(Point corner, Size size, const EdgeArguments& edges, RunAt runAt)
    {
        const int halo = gradientHalo + (edges.isClassic ? classicRadius : edges.blur.radius);
        const int rows = tileHeight + 2 * halo;
        for (int i = threadIdx.x; i < rows * Grey::vectorsPerRow; i += tileThreads) {
            const int x = (i % Grey::vectorsPerRow - 1) * vectorBytes;
            const int y = i / Grey::vectorsPerRow - halo;
            const int row = reflect101(min(corner.y + y, size.height - 1 + halo), size.height);
            grey_.at<uint4>(x, y) =
                corner.x + x >= 0 && corner.x + x < size.width ? runAt(corner.x + x, row, false) : uint4{};
        }
        __syncthreads();
        if (corner.x > 0 && corner.x + tileWidth + halo <= size.width)
            return;
        for (int i = threadIdx.x; i < rows * 2 * halo; i += tileThreads) {
            const int y = i / (2 * halo) - halo;
            const int distance = i % (2 * halo) - halo;
            const int x = distance < 0 ? distance : size.width + distance;
            if (x >= corner.x - halo && x < corner.x + tileWidth + halo)
                grey_.at<std::uint8_t>(x - corner.x, y) =
                    grey_.at<std::uint8_t>(reflect101(x, size.width) - corner.x, y);
        }
        __syncthreads();
    }

    __device__ void filter(Point corner, Size size, const EdgeArguments& edges)
    {
        const int x = static_cast<int>(threadIdx.x) % threadsPerTileRow * vectorBytes;
        const int y = static_cast<int>(threadIdx.x) / threadsPerTileRow;
        const bool isInside = corner.x + x < size.width && corner.y + y < size.height;
        if (isInside)
            store(edges.grey, corner.x + x, corner.y + y, grey_.at<uint4>(x, y));
        if (edges.isClassic)
            blurClassically();
        else
            blurSeparably(edges.blur);
        __syncthreads();
        if (!isInside)
            return;
        store(edges.blurred, corner.x + x, corner.y + y, blurred_.at<uint4>(x, y));
        if (!edges.sobel)
            return;
        using enum GradientOperator;
        store(edges.sobel, corner.x + x, corner.y + y,
              edges.gradient == Sobel5   ? gradientRun<Sobel5>(x, y, edges.magnitude)
              : edges.gradient == Scharr ? gradientRun<Scharr>(x, y, edges.magnitude)
                                         : gradientRun<Sobel3>(x, y, edges.magnitude));
    }

private:
    static constexpr int gradientHalo = 2;
    using Grey = SharedRows<tileHeight, widestFusedRadius + gradientHalo>;
    using Blurred = SharedRows<tileHeight, gradientHalo>;
    static constexpr int wordsPerRow = 4 * Grey::vectorsPerRow;
    static_assert(widestFusedRadius + gradientHalo <= vectorBytes &&
                  widestFusedRadius + gradientHalo <= tileHeight);

    // Calls `visit(x, y)` for this thread's share of the pairs of pixels that the gradient reads.
    template <typename Visit> __device__ static void forEachPair(Visit visit)
    {
        constexpr int pairs = tileWidth / 2 + gradientHalo;
        for (int i = threadIdx.x; i < Blurred::rows * pairs; i += tileThreads)
            visit(2 * (i % pairs) - gradientHalo, i / pairs - gradientHalo);
    }

    __device__ void blurClassically()
    {
        forEachPair([&](int x, int y) {
            const auto at = [&](int column) {
                return ClassicBlur()(
                    [&](int dx, int dy) { return grey_.at<std::uint8_t>(column + dx, y + dy); });
            };
            blurred_.at<uchar2>(x, y) = {at(x), at(x + 1)};
        });
    }

    __device__ void blurSeparably(const SeparableBlur& blur)
    {
        for (int i = threadIdx.x; i < Blurred::rows * wordsPerRow; i += tileThreads) {
            const int x = 4 * (i % wordsPerRow) - vectorBytes;
            const int y = i / wordsPerRow - gradientHalo;
            // Each of these holds two 16-bit sums.
            unsigned even = blur.taps[0] * evenBytes(grey_.at<unsigned>(x, y));
            unsigned odd = blur.taps[0] * oddBytes(grey_.at<unsigned>(x, y));
            for (int dy = 1; dy <= blur.radius; ++dy) {
                const unsigned above = grey_.at<unsigned>(x, y - dy);
                const unsigned below = grey_.at<unsigned>(x, y + dy);
                even += blur.taps[dy] * (evenBytes(above) + evenBytes(below));
                odd += blur.taps[dy] * (oddBytes(above) + oddBytes(below));
            }
            sums_[i] = {__byte_perm(even, odd, 0x5410), __byte_perm(even, odd, 0x7632)};
        }
        __syncthreads();
        forEachPair([&](int x, int y) {
            const std::uint16_t* sums =
                reinterpret_cast<const std::uint16_t*>(sums_ + (y + gradientHalo) * wordsPerRow) +
                vectorBytes + x;
            unsigned left = sums[0]; // Each sum that is loaded serves both pixels.
            unsigned right = sums[1];
            uint2 totals{blur.taps[0] * left, blur.taps[0] * right};
            for (int dx = 1; dx <= blur.radius; ++dx) {
                const unsigned furtherLeft = sums[-dx];
                const unsigned furtherRight = sums[1 + dx];
                totals.x += blur.taps[dx] * (furtherLeft + right);
                totals.y += blur.taps[dx] * (left + furtherRight);
                left = furtherLeft;
                right = furtherRight;
            }
            blurred_.at<uchar2>(x, y) = make_uchar2(blur.normalise(totals.x), blur.normalise(totals.y));
        });
    }

    template <GradientOperator Kind> __device__ uint4 gradientRun(int x, int y, Magnitude magnitude)
    {
        unsigned levels[vectorBytes];
#pragma unroll
        for (int i = 0; i < vectorBytes; ++i) {
            levels[i] = magnitude(gradientOf<Kind>([&](int dx, int dy) {
                return static_cast<int>(
                    blurred_.at<unsigned>(x + ((i + dx) & ~3), y + dy) >> (8 * ((i + dx) & 3)) & 255);
            }));
        }
        return gatherVector<0>(levels);
    }

    Grey grey_;
    uint2 sums_[Blurred::rows * wordsPerRow]; // These are the sums down the columns, in 16 bits each.
    Blurred blurred_;
};

} // namespace kernelcam
