#pragma once

#include <cuda_runtime.h>

// These functions compute weighted sums of packed bytes. All cards since the GTX 10 series do four bytes in
// one instruction.
namespace kernelcam {

// Adds the four bytes of `word`, each times the same byte of `weights`, which is signed.
__device__ __forceinline__ int dotBytes(unsigned word, unsigned weights, int sum)
{
#if __CUDA_ARCH__ >= 610
    asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(word), "r"(weights), "r"(sum));
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += static_cast<int>(word >> shift & 255) * static_cast<signed char>(weights >> shift);
#endif
    return sum;
}

// Adds bytes `first` and `first + 1` of `words`, times two 16-bit weights. `first` is even.
__device__ __forceinline__ unsigned dotPair(const unsigned* words, int first, unsigned one, unsigned other,
                                            unsigned sum)
{
    const unsigned word = words[first / 4];
#if __CUDA_ARCH__ >= 610
    return first % 4 == 0 ? __dp2a_lo(one | other << 16, word, sum) : __dp2a_hi(one | other << 16, word, sum);
#else
    const unsigned pair = word >> (first % 4 * 8);
    return sum + (pair & 255) * one + (pair >> 8 & 255) * other;
#endif
}

// Returns the sum of the bytes around column `centre` of some rows, each times `weight(dx, dy)`. With a
// constant `centre`, the compiler packs the weights, and nothing is ever unpacked.
template <int Radius, int Words, typename Weight>
__device__ __forceinline__ int weighSquare(const unsigned (*rows)[Words], int centre, Weight weight)
{
    // Three bytes always fit in one word, if that word may start half way through an aligned one.
    constexpr int wordsARow = Radius / 2 + 1;
    const int first = (centre - Radius) & (wordsARow == 1 ? ~1 : ~3);
    int sum = 0;
#pragma unroll
    for (int i = 0; i < (2 * Radius + 1) * wordsARow; ++i) {
        const unsigned* row = rows[i / wordsARow];
        const int start = first + i % wordsARow * 4;
        unsigned weights = 0;
#pragma unroll
        for (int byte = 0; byte < 4; ++byte) {
            if (const int dx = start + byte - centre; abs(dx) <= Radius)
                weights |= (weight(dx, i / wordsARow - Radius) & 255U) << (8 * byte);
        }
        const unsigned word =
            start % 4 == 0 ? row[start / 4] : __funnelshift_r(row[start / 4], row[start / 4 + 1], 16);
        if (weights != 0)
            sum = dotBytes(word, weights, sum);
    }
    return sum;
}

} // namespace kernelcam
