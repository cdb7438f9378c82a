#pragma once

#include "core/portable.h"

#include <cmath>
#include <cstring>
#include <type_traits>

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <immintrin.h>
#endif

// Lets one formula serve a GPU thread, with `float`, and a CPU's vector of pixels, with Floats<N>.
// It chooses with ?: instead of branching, and skips work only where any() is false.
namespace kernelcam {

template <int Width> struct WideTypes;
template <> struct WideTypes<4> {
    using Floats = float __attribute__((vector_size(16)));
};
template <> struct WideTypes<8> {
    using Floats = float __attribute__((vector_size(32)));
};
template <int Width> using Floats = typename WideTypes<Width>::Floats;

template <typename F> inline constexpr int widthOf = sizeof(F) / 4;

template <typename F> KERNELCAM_HOST_DEVICE F everywhere(float value)
{
    return value - F{};
}

template <typename Mask> KERNELCAM_HOST_DEVICE bool any(const Mask& mask)
{
    if constexpr (std::is_scalar_v<Mask>) {
        return mask;
    } else {
        std::uint64_t halves[sizeof(Mask) / 8];
        std::memcpy(halves, &mask, sizeof mask);
        std::uint64_t all = 0;
        for (const std::uint64_t half : halves)
            all |= half;
        return all != 0;
    }
}

template <typename F> void widen(const std::uint8_t* from, F& values)
{
    for (int i = 0; i < widthOf<F>; ++i)
        values[i] = from[i];
}

#if defined(__x86_64__) && !defined(__CUDACC__)
// The compiler does not find these instructions. Vectors go by reference, as callers may lack AVX.
[[gnu::target("avx2")]] inline bool any(const decltype(Floats<8>() < 0)& mask)
{
    return _mm256_movemask_ps(reinterpret_cast<__m256>(mask)) != 0;
}

[[gnu::target("avx2")]] inline void widen(const std::uint8_t* from, Floats<8>& values)
{
    values = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
}
#endif

template <typename F, typename Number> KERNELCAM_HOST_DEVICE F loadWide(const Number* from)
{
    F values{};
    if constexpr (std::is_scalar_v<F>)
        values = *from;
    else if constexpr (std::is_same_v<Number, float>)
        std::memcpy(&values, from, sizeof values);
    else
        widen(from, values);
    return values;
}

template <typename F, typename Number> KERNELCAM_HOST_DEVICE void storeWide(F values, Number* to)
{
    if constexpr (std::is_scalar_v<F>) {
        *to = static_cast<Number>(values);
    } else if constexpr (std::is_same_v<Number, float>) {
        std::memcpy(to, &values, sizeof values);
    } else {
        for (int i = 0; i < widthOf<F>; ++i)
            to[i] = static_cast<Number>(values[i]);
    }
}

template <typename F> KERNELCAM_HOST_DEVICE F squareRoot(F values)
{
    if constexpr (std::is_scalar_v<F>) {
        return sqrtf(values);
    } else {
        for (int i = 0; i < widthOf<F>; ++i)
            values[i] = sqrtf(values[i]);
        return values;
    }
}

} // namespace kernelcam
