#pragma once

#include "core/image_view.h"

#include <type_traits>

// Both engines use these conversions from each pixel format to BGR, and from BGR to grey.
namespace kernelcam {

struct Bgr {
    int b;
    int g;
    int r;
};

// These weights are in units of 2^-15.
inline constexpr int greyWeightB = 3735;
inline constexpr int greyWeightG = 19235;
inline constexpr int greyWeightR = 9798;

// The channels must be from 0 to 255.
KERNELCAM_HOST_DEVICE constexpr int greyOf(Bgr pixel)
{
#ifdef __CUDA_ARCH__
    return (greyWeightB * pixel.b + greyWeightG * pixel.g + greyWeightR * pixel.r + (1 << 14)) >> 15;
#else
    // This is the same, with the weights' high and low bytes summed apart. Each sum then fits in 16 bits, so
    // a vector holds twice as many pixels.
    const auto sum = [pixel](int shift) {
        return static_cast<std::uint16_t>((greyWeightB >> shift & 255) * pixel.b +
                                          (greyWeightG >> shift & 255) * pixel.g +
                                          (greyWeightR >> shift & 255) * pixel.r);
    };
    return static_cast<std::uint16_t>(sum(8) + (sum(0) >> 8) + 64) >> 7;
#endif
}

struct YuvMatrix {
    static constexpr int shift = 20; // The weights are in units of 2^-20.

    int black;
    int luma;
    int redFromV;
    int greenFromU;
    int greenFromV;
    int blueFromU;

    // Limited-range BT.601 has OpenCV's weights; the others follow from Kr and Kb.
    static constexpr YuvMatrix of(const Layout& layout)
    {
        const bool full = layout.range == ColourRange::Full;
        if (layout.matrix == ColourMatrix::Bt709) {
            return full ? YuvMatrix{0, 1048576, 1651297, 196424, 490864, 1945738}
                        : YuvMatrix{16, 1220945, 1879825, 223607, 558796, 2215014};
        }
        return full ? YuvMatrix{0, 1048576, 1470104, 360853, 748826, 1858077}
                    : YuvMatrix{16, 1220542, 1673527, 409993, 852492, 2116026};
    }

    // The channels of the result are not yet clamped to bytes.
    KERNELCAM_HOST_DEVICE constexpr Bgr toBgr(int y, int u, int v) const
    {
        // The constants are gathered, so that two pixels share all the work on their chroma.
        const int light = luma * greater(y, black);
        const int base = (1 << (shift - 1)) - luma * black;
        const int blue = blueFromU * u + (base - 128 * blueFromU);
        const int green = -greenFromU * u + (-greenFromV * v + (base + 128 * (greenFromU + greenFromV)));
        const int red = redFromV * v + (base - 128 * redFromV);
        return {(light + blue) >> shift, (light + green) >> shift, (light + red) >> shift};
    }
};

// Returns pixel x of a row, given that row's bytes in each plane. Chroma is repeated, not interpolated. The
// channels are not yet clamped to bytes.
template <PixelFormat Format, typename First, typename Chroma>
KERNELCAM_HOST_DEVICE Bgr pixelAt(const First& first, const Chroma& second, const Chroma& third, int x,
                                  const YuvMatrix& matrix)
{
    const int pair = x / 2;
    if constexpr (Format == PixelFormat::Grey)
        return {first[x], first[x], first[x]};
    else if constexpr (Format == PixelFormat::Bgr)
        return {first[3 * x], first[3 * x + 1], first[3 * x + 2]};
    else if constexpr (Format == PixelFormat::Yuyv)
        return matrix.toBgr(first[2 * x], first[4 * pair + 1], first[4 * pair + 3]);
    else if constexpr (Format == PixelFormat::Nv12)
        return matrix.toBgr(first[x], second[2 * pair], second[2 * pair + 1]);
    else
        return matrix.toBgr(first[x], second[pair], third[pair]);
}

// Calls `use` with the format as a compile-time constant.
template <typename Use> void withFormat(PixelFormat format, Use use)
{
    using enum PixelFormat;
    switch (format) {
    case Grey: use(std::integral_constant<PixelFormat, Grey>{}); break;
    case Bgr: use(std::integral_constant<PixelFormat, Bgr>{}); break;
    case Yuyv: use(std::integral_constant<PixelFormat, Yuyv>{}); break;
    case Nv12: use(std::integral_constant<PixelFormat, Nv12>{}); break;
    case I420: use(std::integral_constant<PixelFormat, I420>{}); break;
    default: break;
    }
}

} // namespace kernelcam
