#include "core/stencil.h"
#include "cuda/cuda_runner.cuh"
#include "filters/convert/channels.h"
#include "filters/edges/blur.h"
#include "filters/edges/gradient.h"

// These kernels run the edge chain step by step, for the settings that the fused pass does not cover. They
// read device memory only, where the caches make overlapping reads cheap.
namespace kernelcam {
namespace {

constexpr int segmentThreads = 256;
constexpr int blurApron = roundUp(maxBlurSize / 2, 4);
// This is a whole number of the bus's lines.
constexpr int segmentWidth = 4 * segmentThreads - 2 * 2 * blurApron;

// One block makes a segment of one row. It sums down the columns into shared memory, and then sums across.
__global__ void __launch_bounds__(segmentThreads)
    separableBlurKernel(const Plane grey, const Size size, const KERNELCAM_GRID_CONSTANT SeparableBlur blur,
                        const Target blurred)
{
    __shared__ std::uint16_t sums[segmentWidth + 2 * blurApron];
    const int left = blockIdx.x * segmentWidth;
    const int y = blockIdx.y;
    const int first = 4 * threadIdx.x;

    const int column = left - blurApron + first;
    if (first < segmentWidth + 2 * blurApron && column >= 0 && column < size.width) {
        unsigned even = 0; // Each of these holds two 16-bit sums.
        unsigned odd = 0;
        for (int dy = -blur.radius; dy <= blur.radius; ++dy) {
            const auto* row = grey.row(reflect101(y + dy, size.height));
            const unsigned four = __ldg(reinterpret_cast<const unsigned*>(row + column));
            even += blur.taps[abs(dy)] * evenBytes(four);
            odd += blur.taps[abs(dy)] * oddBytes(four);
        }
        sums[first] = static_cast<std::uint16_t>(even);
        sums[first + 1] = static_cast<std::uint16_t>(odd);
        sums[first + 2] = static_cast<std::uint16_t>(even >> 16);
        sums[first + 3] = static_cast<std::uint16_t>(odd >> 16);
    }
    __syncthreads();

    const int x = left + first;
    if (first >= segmentWidth || x >= size.width)
        return;
    const auto sumAt = [&](int position) {
        return sums[reflect101(min(position, size.width - 1 + blur.radius), size.width) - left + blurApron];
    };
    // The four outputs slide one window of four sums along the taps.
    unsigned window[4] = {0, sumAt(x - blur.radius), sumAt(x - blur.radius + 1), sumAt(x - blur.radius + 2)};
    unsigned totals[4] = {};
    for (int dx = -blur.radius; dx <= blur.radius; ++dx) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            window[i] = i < 3 ? window[i + 1] : sumAt(x + dx + 3);
            totals[i] += blur.taps[abs(dx)] * window[i];
        }
    }
    unsigned four = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i)
        four |= blur.normalise(totals[i]) << (8 * i);
    store(blurred, x, y, four);
}

class CudaBlur final : public Pass {
public:
    void run(const Job& job) override
    {
        channels_.forEachChannel(job, [&](Plane grey, const Target& blurred) { blur(job, grey, blurred); });
    }

private:
    static void blur(const Job& job, Plane grey, const Target& blurred)
    {
        if (job.settings.choice<BlurKind>(blurKind) == BlurKind::Classic) {
            CudaRunner(job).paint(job.size, blurred, Stencil<ClassicBlur>{grey, job.size, {}});
            return;
        }
        const dim3 blocks(divideRoundingUp(job.size.width, segmentWidth), job.size.height);
        separableBlurKernel<<<blocks, segmentThreads, 0, job.stream>>>(
            grey, job.size, SeparableBlur::from(job.settings), blurred);
        checkLaunch("blurring");
    }

    ChannelSplitter<CudaRunner> channels_;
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
