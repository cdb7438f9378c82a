#include "cuda/cuda_runner.cuh"
#include "filters/morphology/morphology_pass.h"

namespace kernelcam {
namespace {

// An erosion is the dilation of the complement, so `flip` is 255 for that, and otherwise 0.
template <int Radius> struct SmallSquare {
    static constexpr int radius = Radius;
    static constexpr int kept = 1;

    std::uint8_t flip;

    template <typename Item> KERNELCAM_HOST_DEVICE static Pair greatestOf(Item item)
    {
        Pair best = item(-radius);
        KERNELCAM_UNROLL
        for (int i = 1 - radius; i <= radius; ++i)
            best = greater(best, item(i));
        return best;
    }

    template <typename Pixel> KERNELCAM_HOST_DEVICE std::array<Pair, 1> ofLine(Pixel pixel) const
    {
        return {greatestOf([&](int i) { return pixel(i) ^ flip; })};
    }

    template <typename Value> KERNELCAM_HOST_DEVICE Pair ofLines(Value value) const
    {
        return greatestOf([&](int i) { return value(i, 0); }) ^ flip;
    }
};

constexpr int grownRows = 32;
constexpr int growingThreads = 512;

// A tile is one long array in shared memory, so a neighbour in any direction is a fixed number of bytes away.
// Words near its sides get wrong values, but those never reach the part that is kept.
struct GrowthTile {
    int radius;
    int apron;

    KERNELCAM_HOST_DEVICE int pitch() const { return byteTileWords + 2 * apron; }
    KERNELCAM_HOST_DEVICE int words() const { return pitch() * (grownRows + 2 * radius); }
    KERNELCAM_HOST_DEVICE int keptWords() const { return pitch() * grownRows; }

    // These words, before and after it, let a step read past its ends.
    KERNELCAM_HOST_DEVICE int guard() const { return apron + 1; }
    std::size_t bytes() const { return sizeof(unsigned) * (3 * guard() + words() + 2 * keptWords()); }
};

__device__ unsigned greatestBytes(unsigned one, unsigned other, unsigned third)
{
    const auto of = [&](unsigned (*half)(unsigned)) {
        return greater(greater(Pair{half(one)}, Pair{half(other)}), Pair{half(third)}).bits;
    };
    return of(evenBytes) | of(oddBytes) << 8;
}

// Sets each byte to the greatest of itself in `own`, and of those `step` bytes before and after it in
// `around`.
__device__ void spreadWords(unsigned* out, const unsigned* own, const unsigned* around, int count, int step)
{
    for (int i = threadIdx.x; i < count; i += growingThreads) {
        const auto shifted = [&](int bytes) {
            const unsigned* words = around + i + (bytes >> 2);
            return step % 4 == 0 ? words[0] : __funnelshift_r(words[0], words[1], 8 * (bytes & 3));
        };
        out[i] = greatestBytes(own[i], shifted(-step), shifted(step));
    }
    __syncthreads();
}

__global__ void __launch_bounds__(growingThreads)
    growKernel(const ByteRows input, const Target target, const KERNELCAM_GRID_CONSTANT Footprint shape,
               const GrowthTile tile, const unsigned flip)
{
    extern __shared__ unsigned growthMemory[];
    unsigned* source = growthMemory + tile.guard();
    const int pitch = tile.pitch();
    const int left = 4 * byteTileWords * blockIdx.x;
    const int top = grownRows * blockIdx.y;
    loadTile(input, {left - 4 * tile.apron, top - tile.radius}, {pitch, grownRows + 2 * tile.radius},
             [&](int i, unsigned word) { source[i] = word ^ flip; });

    unsigned* held = source;
    unsigned* spare = source + tile.words();
    const auto spreadAcross = [&](int step) {
        spreadWords(spare, held, held, tile.keptWords(), input.channels * step);
        unsigned* const made = spare;
        spare = held == source + tile.radius * pitch ? spare + tile.keptWords() + tile.guard() : held;
        held = made;
    };
    if (shape.isSquare()) {
        // Each pass triples the side that has been covered, first down and then across.
        for (int reach = 0; reach < shape.radius;) {
            const int step = min(2 * reach + 1, shape.radius - reach);
            reach += step;
            spreadWords(spare, held + step * pitch, held + step * pitch, tile.words() - 2 * reach * pitch,
                        4 * step * pitch);
            unsigned* const made = spare;
            spare = held;
            held = made;
        }
        for (int reach = 0; reach < shape.radius;) {
            const int step = min(2 * reach + 1, shape.radius - reach);
            reach += step;
            spreadAcross(step);
        }
    } else {
        // This is the method of Growth. Its first step leaves the source, which is needed to the end.
        const unsigned* middle = held = source + tile.radius * pitch;
        for (int dy = 0; dy <= shape.radius; ++dy) {
            if (dy > 0) {
                unsigned* const into = held == middle ? spare + tile.keptWords() + tile.guard() : held;
                spreadWords(into, held, middle, tile.keptWords(), 4 * dy * pitch);
                held = into;
            }
            for (int step = shape.halfWidths[dy + 1]; step < shape.halfWidths[dy]; ++step)
                spreadAcross(1);
        }
    }
    for (int i = threadIdx.x; i < byteTileWords * grownRows; i += growingThreads) {
        const int offset = left + 4 * (i % byteTileWords);
        if (const int row = i / byteTileWords; offset < input.rowBytes() && top + row < input.size.height)
            store(target, offset, top + row, held[row * pitch + tile.apron + i % byteTileWords] ^ flip);
    }
}

} // namespace

void growBytes(const CudaRunner& runner, const ByteRows& input, const Target& target, const Footprint& shape,
               Grow what)
{
    const std::uint8_t flip = whiteIf(what == Grow::Dark);
    switch (shape.isSquare() ? shape.radius : 0) {
    case 1: runner.filter(input, target, SmallSquare<1>{flip}); return;
    case 2: runner.filter(input, target, SmallSquare<2>{flip}); return;
    case 3: runner.filter(input, target, SmallSquare<3>{flip}); return;
    }
    const GrowthTile tile{shape.radius, divideRoundingUp(input.channels * shape.radius, 4)};
    growKernel<<<byteTilesFor(input, grownRows), growingThreads, tile.bytes(), runner.stream()>>>(
        input, target, shape, tile, flip * 0x01010101U);
    checkLaunch("dilating or eroding");
}

std::unique_ptr<Pass> makeCudaMorphology()
{
    return std::make_unique<MorphologyPass<CudaRunner>>();
}

} // namespace kernelcam
