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

// Each of the next three types says how pixels are packed into cells, how many cells one call makes, and how
// many more it needs on each side. `spread` gives each pixel the greatest of itself and its two neighbours.

template <int Run> struct BitCells {
    using Cell = Word;
    static constexpr int pixels = wordBits;
    static constexpr int run = Run;
    static constexpr int halo = 1;

    KERNELCAM_HOST_DEVICE static Cell larger(Cell one, Cell other) { return one | other; }
    KERNELCAM_HOST_DEVICE static Cell spread(Cell left, Cell middle, Cell right)
    {
        return middle | middle << 1 | left >> 31 | middle >> 1 | right << 31;
    }
};

// The CPU's compiler gathers these into vectors.
struct ByteCells {
    using Cell = std::uint8_t;
    static constexpr int pixels = 1;
    static constexpr int run = 512;
    static constexpr int halo = maxFootprintRadius + 1;

    static Cell larger(Cell one, Cell other) { return greater(one, other); }
    static Cell spread(Cell left, Cell middle, Cell right) { return greater(middle, greater(left, right)); }
};

#ifdef __CUDACC__
struct QuadCells {
    using Cell = Word;
    static constexpr int pixels = 4;
    static constexpr int run = 4;
    static constexpr int halo = (maxFootprintRadius + 1) / pixels;

    KERNELCAM_HOST_DEVICE static Cell larger([[maybe_unused]] Cell one, [[maybe_unused]] Cell other)
    {
#ifdef __CUDA_ARCH__
        return __vmaxu4(one, other);
#else
        __builtin_unreachable(); // nvcc compiles this for the host too, where nothing calls it.
#endif
    }
    KERNELCAM_HOST_DEVICE static Cell spread(Cell left, Cell middle, Cell right)
    {
        return larger(middle, larger(middle << 8 | left >> 24, middle >> 8 | right << 24));
    }
};
using GreyCells = QuadCells;
#else
using GreyCells = ByteCells;
#endif

// Dilates one run of one row. The footprint's rows are taken from the widest to the narrowest, and what has
// been gathered so far is spread sideways by the difference in their widths. The cost thus grows with the
// footprint's side and not with its area. An erosion is the dilation of the complement, and ignores what is
// outside.
template <typename Cells> struct Growth {
    using Cell = typename Cells::Cell;
    static constexpr int count = Cells::run + 2 * Cells::halo;

    Plane from;
    Plane to;
    Size size;
    Footprint shape;
    Cell flip; // All of its bits are set for an erosion.

    KERNELCAM_HOST_DEVICE void operator()(int run, int y) const
    {
        constexpr int cellBits = 8 * sizeof(Cell);
        const int columns = divideRoundingUp(size.width, Cells::pixels);
        const int first = run * Cells::run - Cells::halo;
        const int begin = greater(0, -first);
        const int end = lesser(count, columns - first);
        const int unusedBits = (columns * Cells::pixels - size.width) * (cellBits / Cells::pixels);
        const auto lastPixels = static_cast<Cell>(static_cast<Cell>(~Word{0}) >> unusedBits);

        Cell held[count + 2] = {}; // Cell i is at i + 1, so that each has two neighbours.
        const auto gather = [&](int row) {
            const Cell* cells = from.rowOf<Cell>(row);
            forCells(begin, end,
                     [&](int i) { held[i + 1] = Cells::larger(held[i + 1], cells[first + i] ^ flip); });
        };
        const auto clearPastTheEdge = [&] {
            forCells(columns - 1 - first, end, [&](int i) { held[i + 1] &= lastPixels; });
        };
        for (int dy = 0; dy <= shape.radius; ++dy) {
            // A row that is outside the picture is replaced by the middle one, which adds nothing.
            gather(y - dy >= 0 ? y - dy : y);
            gather(y + dy < size.height ? y + dy : y);
            clearPastTheEdge();
            for (int step = shape.halfWidths[dy + 1]; step < shape.halfWidths[dy]; ++step) {
                Cell next[count];
                forCells(begin, end,
                         [&](int i) { next[i] = Cells::spread(held[i], held[i + 1], held[i + 2]); });
                forCells(begin, end, [&](int i) { held[i + 1] = next[i]; });
            }
        }
        forCells(begin, end, [&](int i) { held[i + 1] ^= flip; });
        clearPastTheEdge();
        Cell* out = to.rowOf<Cell>(y);
        forCells(Cells::halo, lesser(end, Cells::halo + Cells::run),
                 [&](int i) { out[first + i] = held[i + 1]; });
    }

private:
    // A GPU keeps an array in registers only if every index is a constant.
    template <typename Visit> KERNELCAM_HOST_DEVICE static void forCells(int begin, int end, Visit visit)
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

template <typename Cells, PassRunner Runner>
void growCells(const Runner& runner, Plane from, Plane to, Size size, const Footprint& shape, Grow what)
{
    const auto flip = static_cast<typename Cells::Cell>(what == Grow::Dark ? ~Word{0} : 0);
    runner.template forEachRun<Cells::run * Cells::pixels>(size, Growth<Cells>{from, to, size, shape, flip});
}

template <PassRunner Runner>
void growMask(const Runner& runner, BitMask from, BitMask to, const Footprint& shape, Grow what)
{
    growCells<BitCells<Runner::isGpu ? 1 : 64>>(runner, from.plane(), to.plane(), from.size, shape, what);
}

} // namespace kernelcam
