#pragma once

#include "filters/masks/bit_mask.h"
#include <cmath>

namespace kernelcam {

inline constexpr int maxFootprintRadius = 15;

// A footprint is the neighbourhood of a dilation or an erosion.
struct Footprint {
    int radius = 0;
    // These are indexed by distance from the middle row.
    std::array<std::uint8_t, maxFootprintRadius + 2> halfWidths{};

    KERNELCAM_HOST_DEVICE bool isSquare() const { return halfWidths[radius] == radius; }

    static Footprint square(int side)
    {
        Footprint shape{side / 2};
        for (int dy = 0; dy <= shape.radius; ++dy)
            shape.halfWidths[dy] = static_cast<std::uint8_t>(shape.radius);
        return shape;
    }

    // It is the same as OpenCV's MORPH_ELLIPSE.
    static Footprint disc(int side)
    {
        Footprint shape{side / 2};
        for (int dy = 0; dy <= shape.radius; ++dy)
            shape.halfWidths[dy] =
                static_cast<std::uint8_t>(std::lrint(std::sqrt(shape.radius * shape.radius - dy * dy)));
        return shape;
    }
};

// Dilates one run of words of one row. The footprint's rows are taken from the widest to the narrowest, and
// what has been gathered so far is spread sideways by the difference in their widths. The cost thus grows
// with the footprint's side and not with its area. An erosion is the dilation of the complement, and ignores
// what is outside.
template <int Run> struct Growth {
    static constexpr int count = Run + 2;

    BitMask from;
    BitMask to;
    Footprint shape;
    Word flip; // All of its bits are set for an erosion.

    KERNELCAM_HOST_DEVICE void operator()(int run, int y) const
    {
        const int columns = divideRoundingUp(from.size.width, wordBits);
        const int first = run * Run - 1;
        const int begin = greater(0, -first);
        const int end = lesser(count, columns - first);
        const Word lastPixels = ~Word{0} >> (columns * wordBits - from.size.width);

        Word held[count + 2] = {}; // Word i is at i + 1, so that each has two neighbours.
        const auto gather = [&](int row) {
            const Word* words = &from.at(0, row);
            forWords(begin, end, [&](int i) { held[i + 1] |= words[first + i] ^ flip; });
        };
        const auto clearPastTheEdge = [&] {
            forWords(columns - 1 - first, end, [&](int i) { held[i + 1] &= lastPixels; });
        };
        for (int dy = 0; dy <= shape.radius; ++dy) {
            // A row that is outside the picture is replaced by the middle one, which adds nothing.
            gather(y - dy >= 0 ? y - dy : y);
            gather(y + dy < from.size.height ? y + dy : y);
            clearPastTheEdge();
            for (int step = shape.halfWidths[dy + 1]; step < shape.halfWidths[dy]; ++step) {
                Word next[count];
                forWords(begin, end, [&](int i) {
                    const Word own = held[i + 1];
                    next[i] = own | own << 1 | held[i] >> 31 | own >> 1 | held[i + 2] << 31;
                });
                forWords(begin, end, [&](int i) { held[i + 1] = next[i]; });
            }
        }
        forWords(begin, end, [&](int i) { held[i + 1] ^= flip; });
        clearPastTheEdge();
        Word* out = &to.at(0, y);
        forWords(1, lesser(end, 1 + Run), [&](int i) { out[first + i] = held[i + 1]; });
    }

private:
    // A GPU keeps an array in registers only if every index is a constant.
    template <typename Visit> KERNELCAM_HOST_DEVICE static void forWords(int begin, int end, Visit visit)
    {
#ifdef __CUDA_ARCH__
#pragma unroll
        for (int i = 0; i < count; ++i) {
            if (i >= begin && i < end)
                visit(i);
        }
#else
        for (int i = begin; i < end; ++i)
            visit(i);
#endif
    }
};

enum class Grow : std::uint8_t { Light, Dark }; // These are dilation and erosion.

template <PassRunner Runner>
void growMask(const Runner& runner, BitMask from, BitMask to, const Footprint& shape, Grow what)
{
    constexpr int run = Runner::isGpu ? 1 : 64;
    runner.template forEachRun<run * wordBits>(
        from.size, Growth<run>{from, to, shape, what == Grow::Dark ? ~Word{0} : 0});
}

} // namespace kernelcam
