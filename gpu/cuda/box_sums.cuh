#pragma once

#include "cuda/cuda_runner.cuh"

namespace kernelcam {

inline constexpr int boxThreads = 256;
inline constexpr int boxRows = 4;

KERNELCAM_HOST_DEVICE int boxSegmentWidth(int radius)
{
    return 4 * boxThreads - 2 * roundUp(radius, 4);
}

// These are the sums of the four bytes of a word, over some rows. Each member holds two sums of 16 bits. A
// carry from one into the other does no harm, because it cancels when two such totals are subtracted.
struct alignas(8) WordSums {
    unsigned even;
    unsigned odd;

    __device__ void add(unsigned four) { even += evenBytes(four), odd += oddBytes(four); }
};

inline constexpr int totalledWords = 8;
inline constexpr int totallingSegments = 64;

// Row `group` of `totals` gets each column's total over its first `group * boxRows` rows, counted from
// `corner`. Each thread adds up a segment of one column, and then starts from the segments above it.
static __global__ void __launch_bounds__(totalledWords* totallingSegments)
    columnTotalsKernel(const ByteRows input, const Point corner, const Size grid, const Plane totals)
{
    __shared__ WordSums segments[totallingSegments][totalledWords];
    const int word = blockIdx.x * totalledWords + threadIdx.x;
    const int groupsEach = divideRoundingUp(grid.height, totallingSegments);
    const int first = threadIdx.y * groupsEach;
    const int groups = word < grid.width ? clamped(grid.height - first, 0, groupsEach) : 0;
    const auto walk = [&](auto visit) {
        forEachWordDown(input, corner.x + 4 * word, corner.y + boxRows * first, boxRows * groups, visit);
    };
    WordSums sums{};
    walk([&](int, unsigned four) { sums.add(four); });
    segments[threadIdx.y][threadIdx.x] = sums;
    __syncthreads();
    sums = {};
    for (int above = 0; above < threadIdx.y; ++above)
        sums.even += segments[above][threadIdx.x].even, sums.odd += segments[above][threadIdx.x].odd;
    walk([&](int row, unsigned four) {
        if (row % boxRows == 0)
            totals.rowOf<WordSums>(first + row / boxRows)[word] = sums;
        sums.add(four);
    });
}

// A thread slides the sums of four columns of pixels downwards. For each row, the block turns those into
// running totals across, and a square's sum is the difference of two of those.
template <int Channels, typename Finish>
__global__ void __launch_bounds__(boxThreads)
    boxKernel(const ByteRows input, const int radius, const Plane columnTotals, const Target target,
              const Finish finish)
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
            const int groups = columnTotals ? 2 * radius / boxRows : 0;
            if (columnTotals) {
                const int column = (offset + Channels * apron) / 4;
                const WordSums above = columnTotals.rowOf<WordSums>(blockIdx.y)[column];
                const WordSums below = columnTotals.rowOf<WordSums>(blockIdx.y + groups)[column];
                even[word] = below.even - above.even;
                odd[word] = below.odd - above.odd;
            }
            forEachWordDown(input, offset, top - radius + boxRows * groups, 2 * radius - boxRows * groups,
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
                  const Finish& finish, DeviceBuffer& scratch)
{
    const dim3 blocks(divideRoundingUp(input.size.width, boxSegmentWidth(radius)),
                      divideRoundingUp(input.size.height, boxRows));
    // A block's first sums come from the columns' totals, unless it is quicker to add up so few rows itself.
    Plane totals{};
    if (radius > 20) {
        const int apron = roundUp(radius, 4);
        const Size grid{input.channels * divideRoundingUp(apron + input.size.width + radius, 4),
                        static_cast<int>(blocks.y) + 2 * radius / boxRows};
        totals =
            scratch.plane({static_cast<int>(sizeof(WordSums)) * grid.width, grid.height}, PixelFormat::Grey);
        columnTotalsKernel<<<divideRoundingUp(grid.width, totalledWords),
                             dim3(totalledWords, totallingSegments), 0, runner.stream()>>>(
            input, {-input.channels * apron, -radius}, grid, totals);
    }
    const auto kernel = input.channels == 1 ? boxKernel<1, Finish> : boxKernel<3, Finish>;
    kernel<<<blocks, boxThreads, 0, runner.stream()>>>(input, radius, totals, target, finish);
    checkLaunch("adding up squares");
}

} // namespace kernelcam
