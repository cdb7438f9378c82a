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

constexpr int blurredRows = 16;
constexpr int blurRowsEach = 4;
constexpr int blurThreads = byteTileWords * blurredRows / blurRowsEach;

// A block sums down its columns into shared memory, and then sums across. It has more threads for the former,
// whose tile is wider.
template <int Channels>
__global__ void __launch_bounds__(2 * blurThreads)
    separableBlurKernel(const ByteRows input, const KERNELCAM_GRID_CONSTANT SeparableBlur blur,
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
    // This is exact for a power of two. A box's divisor is odd and small, so its mean is never near a half.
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
        } else if (kind == BlurKind::Box && blur.radius > 5) {
            paintBoxSums(CudaRunner(job), input, blur.radius, job.output(), BoxMean(blur.divisor));
        } else {
            const auto kernel = input.channels == 1 ? separableBlurKernel<1> : separableBlurKernel<3>;
            const int words = byteTileWords + 2 * divideRoundingUp(input.channels * blur.radius, 4);
            kernel<<<byteTilesFor(input, blurredRows), words * blurredRows / blurRowsEach, 0, job.stream>>>(
                input, blur, job.output());
            checkLaunch("blurring");
        }
    }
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
