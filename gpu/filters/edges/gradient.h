#pragma once

#include "filters/edges/edges.h"

#include <cmath>
#include <type_traits>

// Both engines share this arithmetic for the gradient.
namespace kernelcam {

enum class GradientOperator : std::uint8_t { Sobel3, Sobel5, Scharr };
enum class GradientNorm : std::uint8_t { L2, L1 };

// gx differentiates across and smooths down; gy is its transpose. Both fit 16 bits.
struct GradientTaps {
    int radius;
    std::array<int, 3> smoothing;  // These are indexed by distance from the centre.
    std::array<int, 3> derivative; // So are these, which are negated to the left and above.
};

KERNELCAM_HOST_DEVICE constexpr GradientTaps tapsOf(GradientOperator kind)
{
    switch (kind) {
    case GradientOperator::Sobel5: return {2, {6, 4, 1}, {0, 2, 1}};
    case GradientOperator::Scharr: return {1, {10, 3, 0}, {0, 1, 0}};
    default: return {1, {2, 1, 0}, {0, 1, 0}};
    }
}

// Calls `use` with the operator as a compile-time constant.
template <typename Use> void withOperator(GradientOperator kind, Use use)
{
    using enum GradientOperator;
    switch (kind) {
    case Sobel3: use(std::integral_constant<GradientOperator, Sobel3>{}); break;
    case Sobel5: use(std::integral_constant<GradientOperator, Sobel5>{}); break;
    case Scharr: use(std::integral_constant<GradientOperator, Scharr>{}); break;
    }
}

struct Gradient {
    int x;
    int y;
};

// `pixel(dx, dy)` gives the neighbours.
template <GradientOperator Kind, typename Pixel> KERNELCAM_HOST_DEVICE Gradient gradientOf(Pixel pixel)
{
    constexpr GradientTaps taps = tapsOf(Kind);
    Gradient gradient{0, 0};
    KERNELCAM_UNROLL
    for (int along = 1; along <= taps.radius; ++along) {
        KERNELCAM_UNROLL
        for (int across = -taps.radius; across <= taps.radius; ++across) {
            const int weight = taps.derivative[along] * taps.smoothing[across < 0 ? -across : across];
            gradient.x += weight * (pixel(along, across) - pixel(-along, across));
            gradient.y += weight * (pixel(across, along) - pixel(across, -along));
        }
    }
    return gradient;
}

// The root is correctly rounded. On the GPU these are sqrtf()'s own steps, without its branch for tiny
// numbers.
KERNELCAM_HOST_DEVICE float rootOfWhole(int whole)
{
    const auto value = static_cast<float>(whole);
#ifdef __CUDA_ARCH__
    float inverse = fmaxf(value, 1);
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(inverse));
    const float root = value * inverse;
    return fmaf(fmaf(-root, root, value), 0.5F * inverse, root);
#else
    return sqrtf(value);
#endif
}

struct Magnitude {
    GradientNorm norm;
    float gain;

    static Magnitude from(const Settings& settings)
    {
        return {settings.choice<GradientNorm>(sobelNorm), static_cast<float>(settings.number(sobelGain))};
    }

    // Each step is one IEEE operation, so every engine gives the same byte. Ties go to even.
    KERNELCAM_HOST_DEVICE std::uint8_t operator()(Gradient gradient) const
    {
        const auto [x, y] = gradient;
        const float length =
            norm == GradientNorm::L2 ? rootOfWhole(x * x + y * y) : static_cast<float>(abs(x) + abs(y));
        return roundToByte(length * gain);
    }
};

// This is a formula for a Stencil, whose pixels are `shade(gradient)`.
template <GradientOperator Kind, typename Shade> struct ShadedGradient {
    static constexpr int radius = tapsOf(Kind).radius;

    Shade shade;

    template <typename Pixel> KERNELCAM_HOST_DEVICE auto operator()(Pixel pixel) const
    {
        return shade(gradientOf<Kind>(pixel));
    }
};

} // namespace kernelcam
