#include "core/stencil.h"
#include "cuda/box_sums.cuh"
#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"

// These kernels run the edge chain step by step, for the settings that the fused pass does not cover. They
// read device memory only, where the caches make overlapping reads cheap.
namespace kernelcam {
namespace {

// The first stage makes what a line adds to the pixels that are 0, 1 and 2 lines away.
struct ClassicStages {
    static constexpr int radius = classicRadius;
    static constexpr int kept = radius + 1;

    template <typename Pixel> KERNELCAM_HOST_DEVICE std::array<Pair, kept> ofLine(Pixel pixel) const
    {
        const auto sum = [&](int line) {
            return classicWeight(line, 0) * pixel(0) + classicWeight(line, 1) * (pixel(-1) + pixel(1)) +
                   classicWeight(line, 2) * (pixel(-2) + pixel(2));
        };
        return {sum(0), sum(1), sum(2)};
    }

    template <typename Value> KERNELCAM_HOST_DEVICE Pair ofLines(Value value) const
    {
        const unsigned sums = (value(0, 0) + value(-1, 1) + value(1, 1) + value(-2, 2) + value(2, 2)).bits;
        return Pair{classicInTopByte(sums & 0xFFFF) >> 24 | classicInTopByte(sums >> 16) >> 24 << 16};
    }
};

// This is a box or a Gaussian of up to 7x7. A Gaussian's sums would not fit in a pair's 16 bits, so the
// second stage weighs the high and the low bytes of the first one's apart.
template <bool IsBox> struct SmallBlur {
    static constexpr int radius = 3;
    static constexpr int kept = IsBox ? 1 : 2;

    int taps[radius + 1];
    unsigned half;
    unsigned reciprocal; // This is in units of 2^-24, which is exact for every sum of a box.

    explicit SmallBlur(const SeparableBlur& blur)
        : half(blur.divisor / 2), reciprocal(divideRoundingUp(1U << 24, blur.divisor))
    {
        for (int distance = 0; distance <= radius; ++distance)
            taps[distance] = distance <= blur.radius ? blur.taps[distance] : 0;
    }

    template <typename Item> __device__ unsigned weighed(Item item) const
    {
        return (taps[0] * item(0) + taps[1] * (item(-1) + item(1)) + taps[2] * (item(-2) + item(2)) +
                taps[3] * (item(-3) + item(3)))
            .bits;
    }

    template <typename Pixel> __device__ std::array<Pair, kept> ofLine(Pixel pixel) const
    {
        const unsigned sums = weighed(pixel);
        if constexpr (IsBox)
            return {Pair{sums}};
        else
            return {Pair{evenBytes(sums)}, Pair{oddBytes(sums)}};
    }

    template <typename Value> __device__ Pair ofLines(Value value) const
    {
        const unsigned low = weighed([&](int line) { return value(line, 0); });
        if constexpr (IsBox)
            return {((low & 0xFFFF) + half) * reciprocal >> 24 |
                    ((low >> 16) + half) * reciprocal >> 24 << 16};
        else
            return {oddBytes(weighed([&](int line) { return value(line, 1); }) + oddBytes(low) + 0x800080)};
    }
};

constexpr int blurredRows = 16;
constexpr int blurRowsEach = 4;
constexpr int blurThreads = byteTileWords * blurredRows / blurRowsEach;

// A block sums down its columns into shared memory, and then sums across. It has more threads for the former,
// whose tile is wider.
template <int Channels>
__global__ void __launch_bounds__(2 * blurThreads)
    gaussianKernel(const ByteRows input, const KERNELCAM_GRID_CONSTANT SeparableBlur blur,
                   const Target blurred)
{
    constexpr int mostApron = divideRoundingUp(Channels * (maxBlurSize / 2), 4);
    // The bytes of a word are kept apart, so that neighbouring threads read neighbouring banks.
    __shared__ float sums[4][blurredRows][byteTileWords + 2 * mostApron];
    const int apron = divideRoundingUp(Channels * blur.radius, 4);
    const int words = byteTileWords + 2 * apron;
    const int left = 4 * byteTileWords * blockIdx.x;
    const int top = blurredRows * blockIdx.y;

    {
        const int word = threadIdx.x % words;
        const int first = threadIdx.x / words * blurRowsEach;
        unsigned taps[blurRowsEach] = {};
        unsigned even[blurRowsEach] = {}; // Each of these holds two sums of 16 bits.
        unsigned odd[blurRowsEach] = {};
        forEachWordDown(input, left + 4 * (word - apron), top + first - blur.radius,
                        2 * blur.radius + blurRowsEach, [&](int i, unsigned four) {
#pragma unroll
                            for (int row = blurRowsEach - 1; row >= 0; --row) {
                                taps[row] = row > 0 ? taps[row - 1]
                                            : i <= 2 * blur.radius
                                                ? blur.taps[min(abs(i - blur.radius), blur.radius)]
                                                : 0;
                                even[row] += taps[row] * evenBytes(four);
                                odd[row] += taps[row] * oddBytes(four);
                            }
                        });
#pragma unroll
        for (int row = 0; row < blurRowsEach; ++row) {
#pragma unroll
            for (int byte = 0; byte < 4; ++byte)
                sums[byte][first + row][word] =
                    static_cast<float>((byte % 2 == 0 ? even : odd)[row] >> (byte & 2) * 8 & 0xFFFF);
        }
    }
    __syncthreads();
    if (threadIdx.x >= blurThreads)
        return;

    const int word = threadIdx.x % byteTileWords;
    const int first = threadIdx.x / byteTileWords * blurRowsEach;
    float totals[blurRowsEach][4] = {}; // They stay below 2^24, so floats hold them exactly.
    for (int dx = -blur.radius; dx <= blur.radius; ++dx) {
        const auto tap = static_cast<float>(blur.taps[abs(dx)]);
#pragma unroll
        for (int byte = 0; byte < 4; ++byte) {
            const int at = 4 * apron + byte + Channels * dx;
#pragma unroll
            for (int row = 0; row < blurRowsEach; ++row)
                totals[row][byte] = fmaf(tap, sums[at % 4][first + row][word + at / 4], totals[row][byte]);
        }
    }
    // This is exact, because the divisor is a power of two.
    const float scale = 1 / static_cast<float>(blur.divisor);
#pragma unroll
    for (int row = 0; row < blurRowsEach; ++row) {
        unsigned four = 0;
#pragma unroll
        for (int byte = 0; byte < 4; ++byte)
            four |= static_cast<unsigned>(fmaf(totals[row][byte], scale, 0.5F)) << (8 * byte);
        if (left + 4 * word < input.rowBytes() && top + first + row < input.size.height)
            store(blurred, left + 4 * word, top + first + row, four);
    }
}

class CudaBlur final : public Pass {
public:
    void run(const Job& job) override
    {
        const auto input = ByteRows::of(job, Border::Reflect);
        const auto kind = job.settings.choice<BlurKind>(blurKind);
        const auto blur = SeparableBlur::from(job.settings);
        if (kind == BlurKind::Classic) {
            CudaRunner(job).filter(input, job.output(), ClassicStages());
        } else if (blur.radius <= SmallBlur<true>::radius) {
            if (kind == BlurKind::Gaussian)
                CudaRunner(job).filter(input, job.output(), SmallBlur<false>(blur));
            else
                CudaRunner(job).filter(input, job.output(), SmallBlur<true>(blur));
        } else if (kind == BlurKind::Box) {
            paintBoxSums(CudaRunner(job), input, blur.radius, job.output(), BoxMean(blur.divisor), scratch_);
        } else {
            const auto kernel = input.channels == 1 ? gaussianKernel<1> : gaussianKernel<3>;
            const int words = byteTileWords + 2 * divideRoundingUp(input.channels * blur.radius, 4);
            kernel<<<byteTilesFor(input, blurredRows), words * blurredRows / blurRowsEach, 0, job.stream>>>(
                input, blur, job.output());
            checkLaunch("blurring");
        }
    }

private:
    DeviceBuffer scratch_;
};

class CudaSobel final : public Pass {
public:
    void run(const Job& job) override
    {
        withOperator(job.settings.choice<GradientOperator>(sobelOperator), [&](auto kind) {
            using Formula = ShadedGradient<decltype(kind)::value, Magnitude>;
            CudaRunner(job).paint(job.size, job.output(),
                                  Stencil<Formula>{job.input(), job.size, {Magnitude::from(job.settings)}});
        });
    }
};

} // namespace

std::unique_ptr<Pass> makeCudaBlur()
{
    return std::make_unique<CudaBlur>();
}

std::unique_ptr<Pass> makeCudaSobel()
{
    return std::make_unique<CudaSobel>();
}

} // namespace kernelcam
