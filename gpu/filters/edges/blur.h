#pragma once

#include "filters/edges/edges.h"

// The blurs' arithmetic, for both engines.
namespace kernelcam {

enum class BlurKind : std::uint8_t { Classic, Gaussian, Box, None };

inline constexpr int classicRadius = 2;

// The classic kernel is symmetric both ways, so its corner says it all: [distance][distance].
KERNELCAM_HOST_DEVICE constexpr int classicWeight(int rowDistance, int columnDistance)
{
    constexpr std::array<std::array<int, 3>, 3> corner{{{15, 12, 5}, {12, 9, 4}, {5, 4, 2}}};
    return corner[rowDistance][columnDistance];
}

// round(sum / 159) as a multiplication, exact for every sum that the kernel can give.
inline constexpr int classicHalf = 79;
inline constexpr int classicReciprocal = 52759;
inline constexpr int classicShift = 23;

KERNELCAM_HOST_DEVICE constexpr std::uint32_t classicInTopByte(std::uint32_t sum)
{
    return (sum + classicHalf) * (classicReciprocal << (24 - classicShift));
}

// A Stencil's formula.
struct ClassicBlur {
    static constexpr int radius = classicRadius;

    template <typename Pixel> KERNELCAM_HOST_DEVICE std::uint8_t operator()(Pixel grey) const
    {
        unsigned sum = 0;
        KERNELCAM_UNROLL
        for (int dy = -radius; dy <= radius; ++dy) {
            KERNELCAM_UNROLL
            for (int dx = -radius; dx <= radius; ++dx)
                sum += classicWeight(greater(dy, -dy), greater(dx, -dx)) * grey(dx, dy);
        }
        return static_cast<std::uint8_t>(classicInTopByte(sum) >> 24);
    }
};

// Across the bus, the fused pass also takes any other blur up to this radius.
inline constexpr int widestFusedRadius = 14;

// Of a Gaussian or a box, before taps that round to nothing are dropped.
int blurRadiusOf(const Settings& settings);

// A blur with the same taps down and across. They sum to at most 256, so the first pass fits 16
// bits unrounded, and the result is rounded once.
struct SeparableBlur {
    int radius = 0;
    std::array<std::uint16_t, maxBlurSize / 2 + 1> taps{1}; // By distance from the centre.
    unsigned divisor = 1;

    // For every kind but Classic, which is not separable.
    static SeparableBlur from(const Settings& settings);

    KERNELCAM_HOST_DEVICE int normalise(unsigned sum) const
    {
        return static_cast<int>((sum + divisor / 2) / divisor);
    }
};

} // namespace kernelcam
