#pragma once

#include "cuda/cuda_runner.cuh"

namespace kernelcam {

inline constexpr int boxThreads = 256;
inline constexpr int boxRows = 4;

KERNELCAM_HOST_DEVICE int boxSegmentWidth(int radius)
{
    return 4 * boxThreads - 2 * roundUp(radius, 4);
}

// A thread slides the sums of four columns of pixels downwards. For each row, the block turns those into
// running totals across, and a square's sum is the difference of two of those.
template <int Channels, typename Finish>
__global__ void __launch_bounds__(boxThreads)
    boxKernel(const ByteRows input, const int radius, const Target target, const Finish finish)
{
    __shared__ int totals[Channels * (4 * boxThreads + 1)];
    __shared__ int warpTotals[boxThreads / 32][Channels];
    const int apron = roundUp(radius, 4);
    const int left = blockIdx.x * boxSegmentWidth(radius);
    const int top = blockIdx.y * boxRows;
    const int first = left - apron + 4 * threadIdx.x;
    const bool isNeeded = first < input.size.width + radius;
    unsigned even[Channels] = {}; // Each of these holds two sums of 16 bits.
    unsigned odd[Channels] = {};
    unsigned entering[Channels][boxRows] = {};
    unsigned leaving[Channels][boxRows] = {};
    const auto add = [&](int word, unsigned four, unsigned sign) {
        even[word] += sign * evenBytes(four);
        odd[word] += sign * oddBytes(four);
    };
#pragma unroll
    for (int word = 0; word < Channels; ++word) {
        if (const int offset = Channels * first + 4 * word; isNeeded) {
            forEachWordDown(input, offset, top + radius, boxRows,
                            [&](int i, unsigned four) { entering[word][i] = four; });
            forEachWordDown(input, offset, top - radius, boxRows,
                            [&](int i, unsigned four) { leaving[word][i] = four; });
            forEachWordDown(input, offset, top - radius, 2 * radius,
                            [&](int, unsigned four) { add(word, four, 1); });
        }
    }
    if (threadIdx.x < Channels)
        totals[threadIdx.x] = 0;

#pragma unroll
    for (int row = 0; row < boxRows; ++row) {
        const int y = top + row;
        if (y >= input.size.height)
            return;
#pragma unroll
        for (int word = 0; word < Channels; ++word)
            add(word, entering[word][row], 1);
        int own[4 * Channels];
        int before[Channels];
#pragma unroll
        for (int i = 0; i < 4 * Channels; ++i)
            own[i] = ((i % 2 == 0 ? even : odd)[i / 4] >> (i & 2) * 8 & 0xFFFF) +
                     (i >= Channels ? own[i - Channels] : 0);
#pragma unroll
        for (int word = 0; word < Channels; ++word)
            add(word, leaving[word][row], ~0U);
#pragma unroll
        for (int channel = 0; channel < Channels; ++channel) {
            int total = own[3 * Channels + channel];
#pragma unroll
            for (int step = 1; step < 32; step *= 2) {
                const int earlier = __shfl_up_sync(~0U, total, step);
                total += threadIdx.x % 32 >= step ? earlier : 0;
            }
            before[channel] = total - own[3 * Channels + channel];
            if (threadIdx.x % 32 == 31)
                warpTotals[threadIdx.x / 32][channel] = total;
        }
        __syncthreads();
        for (int warp = 0; warp < threadIdx.x / 32; ++warp) {
#pragma unroll
            for (int channel = 0; channel < Channels; ++channel)
                before[channel] += warpTotals[warp][channel];
        }
#pragma unroll
        for (int i = 0; i < 4 * Channels; ++i)
            totals[Channels * (4 * threadIdx.x + 1) + i] = before[i % Channels] + own[i];
        __syncthreads();
        for (int at = 4 * threadIdx.x;
             at < Channels * boxSegmentWidth(radius) && Channels * left + at < input.rowBytes();
             at += 4 * boxThreads) {
            const unsigned levels =
                *reinterpret_cast<const unsigned*>(input.plane.row(y) + Channels * left + at);
            unsigned four = 0;
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const int* centre = totals + Channels * apron + at + i;
                four |= finish(centre[Channels * (radius + 1)] - centre[-Channels * radius],
                               levels >> (8 * i) & 255)
                        << (8 * i);
            }
            store(target, Channels * left + at, y, four);
        }
    }
}

// See cpu/box_sums.h.
template <typename Finish>
void paintBoxSums(const CudaRunner& runner, const ByteRows& input, int radius, const Target& target,
                  const Finish& finish)
{
    const dim3 blocks(divideRoundingUp(input.size.width, boxSegmentWidth(radius)),
                      divideRoundingUp(input.size.height, boxRows));
    const auto kernel = input.channels == 1 ? boxKernel<1, Finish> : boxKernel<3, Finish>;
    kernel<<<blocks, boxThreads, 0, runner.stream()>>>(input, radius, target, finish);
    checkLaunch("adding up squares");
}

} // namespace kernelcam
