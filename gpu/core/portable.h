#pragma once

#include <bit>
#include <cstdint>

// Marks arithmetic that both engines share, so that tests on a CPU exercise what the GPU runs.
#ifdef __CUDACC__
#define KERNELCAM_HOST_DEVICE __host__ __device__ __forceinline__
#define KERNELCAM_SHARED __host__ __device__ // Lambdas use this form.
// This stays inline on a GPU, where a call would cost every thread a stack.
#define KERNELCAM_OUT_OF_LINE KERNELCAM_HOST_DEVICE
#else
#define KERNELCAM_HOST_DEVICE inline
#define KERNELCAM_SHARED
#define KERNELCAM_OUT_OF_LINE [[gnu::noinline]]
#endif

#if defined(__CUDA_ARCH__)
#define KERNELCAM_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define KERNELCAM_UNROLL
#else
#define KERNELCAM_UNROLL _Pragma("GCC unroll 32")
#endif

// This unrolls a loop whose length is not a constant, so that a GPU's thread waits for several loads at once.
#ifdef __CUDA_ARCH__
#define KERNELCAM_PRAGMA(text) _Pragma(#text)
#define KERNELCAM_UNROLL_ON_GPU(count) KERNELCAM_PRAGMA(unroll count)
#else
#define KERNELCAM_UNROLL_ON_GPU(count)
#endif

namespace kernelcam {

template <typename T> KERNELCAM_HOST_DEVICE constexpr T divideRoundingUp(T value, T divisor)
{
    return (value + divisor - 1) / divisor;
}

template <typename T> KERNELCAM_HOST_DEVICE constexpr T roundUp(T value, T multiple)
{
    return divideRoundingUp(value, multiple) * multiple;
}

// Unlike the standard library's, these take vectors too, and never stop a loop from being vectorised.
template <typename T> KERNELCAM_HOST_DEVICE constexpr T lesser(T one, T other)
{
    return one < other ? one : other;
}

template <typename T> KERNELCAM_HOST_DEVICE constexpr T greater(T one, T other)
{
    return one > other ? one : other;
}

template <typename T> KERNELCAM_HOST_DEVICE constexpr T clamped(T value, T least, T most)
{
    return lesser(greater(value, least), most);
}

// Rounds to the nearest byte, with ties going to even. It works because adding 2^23 leaves a float no room
// for a fraction. The bits are clamped as a whole number, because GCC makes slow vector code of a float's
// clamp.
KERNELCAM_HOST_DEVICE constexpr std::uint8_t roundToByte(float value)
{
    // A NaN must become 0. Adding this makes a NaN's bits overflow, and so fall below the range.
    constexpr std::uint32_t carry = 0x400000;
    constexpr int zero = 0x4B000000 + carry;
    const auto bits = static_cast<int>(std::bit_cast<std::uint32_t>(value + 0x1p23F) + carry);
    return static_cast<std::uint8_t>(clamped(bits, zero, zero + 255));
}

KERNELCAM_HOST_DEVICE constexpr std::uint8_t whiteIf(bool condition)
{
    return condition ? 255 : 0;
}

KERNELCAM_HOST_DEVICE constexpr int clampToByte(int value)
{
    return clamped(value, 0, 255);
}

// Starts to bring memory into the second-level cache, without waiting for it.
KERNELCAM_HOST_DEVICE void prefetch(const void* address)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.L2 [%0];" : : "l"(address));
#else
    __builtin_prefetch(address, 0, 2);
#endif
}

// Reflects without repeating the edge pixel (c b | a b c d | c b), however far out the position is.
KERNELCAM_HOST_DEVICE constexpr int reflect101(int position, int length)
{
    if (position >= 0 && position < length)
        return position;
    if (length == 1)
        return 0;
    const int period = 2 * length - 2;
    const int folded = (position < 0 ? -position : position) % period;
    return folded < length ? folded : period - folded;
}

} // namespace kernelcam
