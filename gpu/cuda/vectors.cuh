#pragma once

#include "core/pass.h"

// Lets a kernel index an argument in constant memory. Older cards make a copy for each thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define KERNELCAM_GRID_CONSTANT
#else
#define KERNELCAM_GRID_CONSTANT __grid_constant__
#endif

// These helpers handle many bytes at once, packed into registers.
namespace kernelcam {

inline constexpr int vectorBytes = sizeof(uint4);

// The bytes stay in registers for as long as every index is a compile-time constant.
template <int Vectors> struct Packed {
    unsigned words[4 * Vectors];

    __device__ int operator[](int index) const
    {
        return static_cast<int>(__byte_perm(words[index / 4], 0, 0x4440 + index % 4));
    }

    __device__ uint4 vector(int i) const
    {
        return {words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]};
    }

    __device__ void setVector(int i, uint4 vector)
    {
        words[4 * i] = vector.x;
        words[4 * i + 1] = vector.y;
        words[4 * i + 2] = vector.z;
        words[4 * i + 3] = vector.w;
    }
};

// These return bytes 0 and 2, or bytes 1 and 3, as two 16-bit numbers.
__device__ __forceinline__ unsigned evenBytes(unsigned word)
{
    return word & 0x00FF00FF;
}

__device__ __forceinline__ unsigned oddBytes(unsigned word)
{
    return __byte_perm(word, 0, 0x4341);
}

// These gather byte `Index` from each of four numbers into one word, or from each of sixteen into one vector.
template <int Index> __device__ __forceinline__ unsigned gatherByte(const unsigned* from)
{
    constexpr unsigned ofBoth = 0x11 * Index + 0x40;
    return __byte_perm(__byte_perm(from[0], from[1], ofBoth), __byte_perm(from[2], from[3], ofBoth), 0x5410);
}

template <int Index> __device__ __forceinline__ uint4 gatherVector(const unsigned* from)
{
    return {gatherByte<Index>(from), gatherByte<Index>(from + 4), gatherByte<Index>(from + 8),
            gatherByte<Index>(from + 12)};
}

// Clamps each of four numbers to a byte, and packs them into one word.
__device__ __forceinline__ unsigned packClamped(const int* from)
{
    unsigned word = 0;
#if __CUDA_ARCH__ >= 750
    for (int i = 2; i >= 0; i -= 2)
        asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;"
            : "=r"(word)
            : "r"(from[i + 1]), "r"(from[i]), "r"(word));
#else
    for (int i = 0; i < 4; ++i)
        word |= clampToByte(from[i]) << (8 * i);
#endif
    return word;
}

__device__ __forceinline__ uint4 loadVector(const std::uint8_t* address)
{
    return *reinterpret_cast<const uint4*>(address);
}

__device__ __forceinline__ uint4 loadHalfVector(const std::uint8_t* address)
{
    const uint2 half = *reinterpret_cast<const uint2*>(address);
    return {half.x, half.y, 0, 0};
}

// Writes to each plane that the target has. `offset` is in bytes, and aligned for T.
template <typename T> __device__ __forceinline__ void store(const Target& target, int offset, int y, T bytes)
{
    if (target.work)
        *reinterpret_cast<T*>(target.work.row(y) + offset) = bytes;
    if (target.mapped)
        *reinterpret_cast<T*>(target.mapped.row(y) + offset) = bytes;
}

} // namespace kernelcam
