#include "cuda/cuda_runner.cuh"
#include "filters/convolve/convolve.h"

namespace kernelcam {
namespace {

constexpr int rowsEach = 16;
constexpr int mostReach = maxMatrixSide / 2;

// Colours are filtered separately, so a row is simply bytes whose neighbours are `Channels` apart. The
// weights are passed as an argument, which puts them in constant memory, where a whole warp reads one at no
// cost.
template <int Channels>
__global__ void __launch_bounds__(stripWidth)
    convolveKernel(const Plane input, const Size size, const KERNELCAM_GRID_CONSTANT Convolution convolution,
                   const Target output)
{
    constexpr int apron = roundUp(Channels * mostReach, 4);
    alignas(16) __shared__ float tile[rowsEach + 2 * mostReach][stripWidth + 2 * apron];
    __shared__ Strip<std::uint8_t, rowsEach> strip;
    const auto [across, down] = convolution.reach;
    const int first = blockIdx.x * stripWidth;
    const int top = blockIdx.y * rowsEach;

    const int reach = roundUp(Channels * across, 4);
    const int words = (stripWidth + 2 * reach) / 4;
    loadTile({input, size, Channels, Border::Reflect}, {first - reach, top - down},
             {words, rowsEach + 2 * down}, [&](int i, unsigned word) {
                 const auto level = [word](int byte) { return static_cast<float>(word >> (8 * byte) & 255); };
                 *reinterpret_cast<float4*>(
                     &tile[mostReach - down + i / words][apron - reach + 4 * (i % words)]) = {
                     level(0), level(1), level(2), level(3)};
             });

    float sums[rowsEach];
#pragma unroll
    for (float& sum : sums)
        sum = convolution.offset;
    for (int i = 0; i < convolution.count; ++i) {
        const auto [dx, dy, weight] = convolution.taps[i];
#pragma unroll
        for (int row = 0; row < rowsEach; ++row)
            sums[row] += weight * tile[mostReach + row + dy][apron + threadIdx.x + Channels * dx];
    }
#pragma unroll
    for (int row = 0; row < rowsEach; ++row)
        strip.at(threadIdx.x, row) = roundToByte(sums[row]);
    strip.send(output, {Channels * size.width, size.height});
}

class CudaConvolve final : public Pass {
public:
    void run(const Job& job) override
    {
        const Convolution& convolution = latest_.of(job);
        const dim3 blocks = Strip<std::uint8_t, rowsEach>::blocksFor(
            {convolution.channels * job.size.width, job.size.height});
        const auto kernel = convolution.channels == 1 ? convolveKernel<1> : convolveKernel<3>;
        kernel<<<blocks, stripWidth, 0, job.stream>>>(job.input(), job.size, convolution, job.output());
        checkLaunch("convolving");
    }

private:
    LatestConvolution latest_;
};

} // namespace

std::unique_ptr<Pass> makeCudaConvolve()
{
    return std::make_unique<CudaConvolve>();
}

} // namespace kernelcam
