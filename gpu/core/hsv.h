#pragma once

#include "core/image_view.h"

namespace kernelcam {

inline constexpr int hueCount = 180;

// Hue is in steps of two degrees from red, and the other two run to 255.
struct Hsv {
    int hue;
    int saturation;
    int value;
};

// This gives the same result as OpenCV's 8-bit conversion, which multiplies by reciprocals that are rounded
// to 12 bits. A float division gives those exactly, and unlike a table it can be vectorised.
KERNELCAM_HOST_DEVICE Hsv hsvOf(int b, int g, int r)
{
    constexpr int shift = 12;
    const auto scaled = [](int number, float top, int divisor) {
        const float quotient = top * (1 << shift) / static_cast<float>(greater(divisor, 1));
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): the quotient is positive, and never near a half.
        const auto reciprocal = static_cast<int>(quotient + 0.5F);
        return (number * reciprocal + (1 << (shift - 1))) >> shift;
    };
    const int value = greater(b, greater(g, r));
    const int chroma = value - lesser(b, lesser(g, r));
    const int sixths = value == r ? g - b : value == g ? b - r + 2 * chroma : r - g + 4 * chroma;
    const int hue = scaled(sixths, hueCount / 6.0F, chroma);
    return {hue < 0 ? hue + hueCount : hue, scaled(chroma, 255, value), value};
}

} // namespace kernelcam
