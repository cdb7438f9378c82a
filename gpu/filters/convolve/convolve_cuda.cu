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
    constexpr int apron = Channels * mostReach;
    __shared__ float tile[rowsEach + 2 * mostReach][stripWidth + 2 * apron];
    __shared__ Strip<std::uint8_t, rowsEach> strip;
    const auto [across, down] = convolution.reach;
    const int first = blockIdx.x * stripWidth;
    const int top = blockIdx.y * rowsEach;

    for (int i = apron - Channels * across + threadIdx.x; i < stripWidth + apron + Channels * across;
         i += stripWidth) {
        const int offset =
            Channels * reflect101((first + i) / Channels - mostReach, size.width) + (first + i) % Channels;
#pragma unroll 4
        for (int row = -down; row < rowsEach + down; ++row)
            tile[mostReach + row][i] = input.row(reflect101(top + row, size.height))[offset];
    }
    __syncthreads();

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
