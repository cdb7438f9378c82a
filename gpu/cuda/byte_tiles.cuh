#pragma once

#include "core/byte_rows.h"
#include "cuda/vectors.cuh"

// Neighbourhood filters share these. A thread works on the four bytes of a word, whatever channels they are.
namespace kernelcam {

// Returns where in a row the byte at this offset is found, even if the offset is outside the picture.
__device__ inline int offsetInside(const ByteRows& rows, int offset)
{
    constexpr int pixelsBefore = 1024; // These keep the division from rounding a negative number up.
    const unsigned byte = offset + 3 * pixelsBefore;
    const int x = rows.channels == 1 ? offset : static_cast<int>(byte / 3) - pixelsBefore;
    return rows.channels * rows.inside(x, rows.size.width) + (rows.channels == 1 ? 0 : byte % 3);
}

__device__ __noinline__ inline unsigned wordAnywhere(const ByteRows rows, int offset, int y)
{
    unsigned word = 0;
    for (int i = 0; i < 4; ++i)
        word |= rows.row(y)[offsetInside(rows, offset + i)] << (8 * i);
    return word;
}

// Calls `visit(i, word)` for the words at one offset in `count` rows from `top`, which may be outside the
// picture. The border is dealt with before the loop, because a branch in it would make each load wait for the
// one before.
template <typename Visit>
__device__ __forceinline__ void forEachWordDown(const ByteRows& rows, int offset, int top, int count,
                                                Visit visit)
{
    const int last = rows.size.height - 1;
    const auto walk = [&](auto wordIn) {
#pragma unroll 8
        for (int i = 0; i < count; ++i)
            visit(i, wordIn(top + i));
    };
    const auto rowAt = [&](int y) {
        return rows.plane.row(rows.border == Border::Reflect ? last - abs(last - abs(y))
                                                             : clamped(y, 0, last));
    };
    if (top < -last || top + count > 2 * last) { // The picture is so low that rows are reflected twice.
        walk([&](int y) { return wordAnywhere(rows, offset, y); });
    } else if (offset >= 0 && offset + 4 <= rows.rowBytes()) {
        walk([&](int y) { return __ldg(reinterpret_cast<const unsigned*>(rowAt(y) + offset)); });
    } else {
        const int4 at{offsetInside(rows, offset), offsetInside(rows, offset + 1),
                      offsetInside(rows, offset + 2), offsetInside(rows, offset + 3)};
        walk([&](int y) {
            const std::uint8_t* row = rowAt(y);
            return static_cast<unsigned>(__ldg(row + at.x) | __ldg(row + at.y) << 8 |
                                         __ldg(row + at.z) << 16) |
                   static_cast<unsigned>(__ldg(row + at.w)) << 24;
        });
    }
}

// The block's threads share out a tile of words whose first is at `corner`, and call `keep(index, word)` for
// each.
template <typename Keep>
__device__ __forceinline__ void loadTile(const ByteRows& rows, Point corner, Size words, Keep keep)
{
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    const int rowsEach = divideRoundingUp<int>(words.height, blockDim.x * blockDim.y / words.width);
    const Point first{thread % words.width, thread / words.width * rowsEach};
    forEachWordDown(rows, corner.x + 4 * first.x, corner.y + first.y, min(rowsEach, words.height - first.y),
                    [&](int i, unsigned word) { keep((first.y + i) * words.width + first.x, word); });
    __syncthreads();
}

inline constexpr int byteTileWords = 64;

inline dim3 byteTilesFor(const ByteRows& input, int rowsEach)
{
    return dim3(divideRoundingUp(input.rowBytes(), 4 * byteTileWords),
                divideRoundingUp(input.size.height, rowsEach));
}

// Holds two numbers of 16 bits, on which one instruction works at once.
struct Pair {
    unsigned bits;

    friend KERNELCAM_HOST_DEVICE Pair operator+(Pair one, Pair other) { return {one.bits + other.bits}; }
    friend KERNELCAM_HOST_DEVICE Pair operator*(int weight, Pair pair) { return {weight * pair.bits}; }
    friend KERNELCAM_HOST_DEVICE Pair operator^(Pair pair, std::uint8_t mask)
    {
        return {pair.bits ^ mask * 0x10001U};
    }

    // Small whole numbers are in the same order as the half floats that have their bits, and more cards
    // compare two of those in one instruction.
    friend KERNELCAM_HOST_DEVICE Pair lesser(Pair one, [[maybe_unused]] Pair other)
    {
#if __CUDA_ARCH__ >= 800
        asm("min.f16x2 %0, %0, %1;" : "+r"(one.bits) : "r"(other.bits));
#elif defined(__CUDA_ARCH__)
        one.bits = __vminu2(one.bits, other.bits);
#endif
        return one;
    }

    friend KERNELCAM_HOST_DEVICE Pair greater(Pair one, [[maybe_unused]] Pair other)
    {
#if __CUDA_ARCH__ >= 800
        asm("max.f16x2 %0, %0, %1;" : "+r"(one.bits) : "r"(other.bits));
#elif defined(__CUDA_ARCH__)
        one.bits = __vmaxu2(one.bits, other.bits);
#endif
        return one;
    }
};

// Gives the bytes at an offset and two further on, from words in shared memory.
struct BytePairs {
    const unsigned* words;
    int first;
    int stride;

    KERNELCAM_HOST_DEVICE Pair operator()([[maybe_unused]] int dx) const
    {
#ifdef __CUDA_ARCH__
        const int offset = first + stride * dx;
        const auto half = [&](int word) {
            return offset % 2 == 0 ? evenBytes(words[word]) : oddBytes(words[word]);
        };
        return {offset % 4 < 2 ? half(offset / 4)
                               : __byte_perm(half(offset / 4), half(offset / 4 + 1), 0x5432)};
#else
        return {};
#endif
    }
};

inline constexpr int twoStageRows = 32;
inline constexpr int twoStageRowsEach = 8;

// A thread goes down a column of words, and keeps the first stage's values of the last few rows in registers.
template <int Channels, typename Formula>
__global__ void __launch_bounds__(byteTileWords* twoStageRows / twoStageRowsEach)
    twoStageKernel(const ByteRows input, const Target target, const Formula formula)
{
    constexpr int radius = Formula::radius;
    constexpr int apron = divideRoundingUp(Channels * radius, 4);
    constexpr int pitch = byteTileWords + 2 * apron;
    __shared__ unsigned tile[pitch * (twoStageRows + 2 * radius)];
    const int left = 4 * byteTileWords * blockIdx.x;
    const int top = twoStageRows * blockIdx.y;
    loadTile(input, {left - 4 * apron, top - radius}, {pitch, twoStageRows + 2 * radius},
             [&](int i, unsigned word) { tile[i] = word; });

    const int offset = left + 4 * threadIdx.x;
    const int firstRow = twoStageRowsEach * threadIdx.y;
    std::array<Pair, Formula::kept> lines[2][twoStageRowsEach + 2 * radius];
#pragma unroll
    for (int row = 0; row < twoStageRowsEach + 2 * radius; ++row) {
        unsigned word = 0;
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            lines[half][row] = formula.ofLine(
                BytePairs{tile + (firstRow + row) * pitch + threadIdx.x, 4 * apron + half, Channels});
            if (row >= 2 * radius)
                word |= formula.ofLines([&](int dy, int i) { return lines[half][row - radius + dy][i]; }).bits
                        << (8 * half);
        }
        if (const int y = top + firstRow + row - 2 * radius;
            row >= 2 * radius && y < input.size.height && offset < input.rowBytes())
            store(target, offset, y, word);
    }
}

} // namespace kernelcam
