#pragma once

#include "core/colour.h"
#include "core/image_view.h"

namespace kernelcam {

// Each level of the pyramid has four fifths of the sides of the one before it.
inline constexpr float levelRatio = 1.25F;

struct GreyLevel {
    Plane bgr;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        const std::uint8_t* pixel = bgr.row(y) + 3 * x;
        return static_cast<std::uint8_t>(greyOf({pixel[0], pixel[1], pixel[2]}));
    }
};

// Makes 4x4 pixels from 5x5, by bilinear interpolation. A row's four sums share one 64-bit number.
struct ShrunkBlock {
    Plane from;
    Plane to;

    KERNELCAM_HOST_DEVICE std::uint64_t sumsOfRow(int x, int y) const
    {
        const std::uint8_t* pixels = from.row(y) + 5 * x;
        return pixels[0] * 0x7ULL + pixels[1] * 0x0005'0001ULL + pixels[2] * 0x0003'0003'0000ULL +
               pixels[3] * 0x0001'0005'0000'0000ULL + pixels[4] * 0x0007'0000'0000'0000ULL;
    }

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        std::uint64_t upper = sumsOfRow(x, 5 * y);
        KERNELCAM_UNROLL
        for (int row = 0; row < 4; ++row) {
            const std::uint64_t lower = sumsOfRow(x, 5 * y + row + 1);
            const std::uint64_t spread =
                ((7 - 2 * row) * upper + (1 + 2 * row) * lower + 0x0020'0020'0020'0020ULL) >> 6 &
                0x00FF'00FF'00FF'00FFULL;
            const std::uint64_t pairs = (spread | spread >> 8) & 0x0000'FFFF'0000'FFFFULL;
            to.rowOf<std::uint32_t>(4 * y + row)[x] = static_cast<std::uint32_t>(pairs | pairs >> 16);
            upper = lower;
        }
    }
};

} // namespace kernelcam
