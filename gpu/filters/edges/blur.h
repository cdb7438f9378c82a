#pragma once

#include "filters/edges/edges.h"

// Both engines share this arithmetic for the blurs.
namespace kernelcam {

enum class BlurKind : std::uint8_t { Classic, Gaussian, Box, None };

inline constexpr int classicRadius = 2;

// The classic kernel is symmetric both ways, so a table of one quadrant, indexed by the distances from the
// centre, is enough.
KERNELCAM_HOST_DEVICE constexpr int classicWeight(int rowDistance, int columnDistance)
{
    constexpr std::array<std::array<int, 3>, 3> corner{{{15, 12, 5}, {12, 9, 4}, {5, 4, 2}}};
    return corner[rowDistance][columnDistance];
}

// These constants compute round(sum / 159) by a multiplication, which is exact for every sum that the kernel
// can give.
inline constexpr int classicHalf = 79;
inline constexpr int classicReciprocal = 52759;
inline constexpr int classicShift = 23;

KERNELCAM_HOST_DEVICE constexpr std::uint32_t classicInTopByte(std::uint32_t sum)
{
    return (sum + classicHalf) * (classicReciprocal << (24 - classicShift));
}

// This is the classic blur, as a formula for a Stencil.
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

// Rounds a box's sum to its mean. The extra half keeps the product clear of the whole numbers.
struct BoxMean {
    int half;
    float scale;

    explicit BoxMean(int count) : half(count / 2), scale(1 / static_cast<float>(count)) {}

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int sum, int /*level*/) const
    {
        return static_cast<std::uint8_t>(static_cast<int>((static_cast<float>(sum + half) + 0.5F) * scale));
    }
};

// When the frame crosses the bus, the fused pass also takes any other blur up to this radius.
inline constexpr int widestFusedRadius = 14;

// Returns the radius of a Gaussian or a box, before taps that round to zero are dropped.
int blurRadiusOf(const Settings& settings);

// This blur has the same taps down and across. They sum to at most 256, so the first pass fits in 16 bits
// without rounding, and the result is rounded only once.
struct SeparableBlur {
    int radius = 0;
    // The taps are indexed by their distance from the centre.
    std::array<std::uint16_t, maxBlurSize / 2 + 1> taps{1};
    unsigned divisor = 1;

    // This serves every kind of blur but Classic, which is not separable.
    static SeparableBlur from(const Settings& settings);

    KERNELCAM_HOST_DEVICE int normalise(unsigned sum) const
    {
        return static_cast<int>((sum + divisor / 2) / divisor);
    }
};

} // namespace kernelcam
