#pragma once

#include "core/byte_rows.h"
#include "cuda/vectors.cuh"

// Neighbourhood filters share these. A thread works on the four bytes of a word, whatever channels they are.
namespace kernelcam {

// Returns the word at a multiple of 4, which may be anywhere inside or outside the picture.
__device__ __forceinline__ unsigned wordAt(const ByteRows& rows, int offset, int y)
{
    const std::uint8_t* row = rows.row(y);
    if (offset >= 0 && offset + 4 <= rows.rowBytes())
        return __ldg(reinterpret_cast<const unsigned*>(row + offset));
    unsigned word = 0;
#pragma unroll 1
    for (int i = 0; i < 4; ++i) {
        constexpr int pixelsBefore = 1024; // These keep the division from rounding a negative number up.
        const unsigned byte = offset + i + 3 * pixelsBefore;
        const int x = rows.channels == 1 ? offset + i : static_cast<int>(byte / 3) - pixelsBefore;
        word |= row[rows.channels * rows.inside(x, rows.size.width) + (rows.channels == 1 ? 0 : byte % 3)]
                << (8 * i);
    }
    return word;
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
    constexpr int words = pitch * (twoStageRows + 2 * radius);
    constexpr int threads = byteTileWords * twoStageRows / twoStageRowsEach;
    __shared__ unsigned tile[words];
    const int left = 4 * byteTileWords * blockIdx.x;
    const int top = twoStageRows * blockIdx.y;
#pragma unroll
    for (int done = 0; done < words; done += threads) {
        if (const int i = done + threadIdx.y * byteTileWords + threadIdx.x; i < words)
            tile[i] = wordAt(input, left + 4 * (i % pitch - apron), top + i / pitch - radius);
    }
    __syncthreads();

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
