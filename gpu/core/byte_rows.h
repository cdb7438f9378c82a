#pragma once

#include "core/pass.h"
#include "core/stencil.h"

#include <type_traits>

namespace kernelcam {

// Most neighbourhood filters treat each channel apart. To them a row is only bytes, whose neighbours are
// `channels` apart, so one loop serves grey and colour.
struct ByteRows {
    Plane plane;
    Size size;
    int channels;
    Border border; // It is Reflect or Replicate.

    static ByteRows of(const Job& job, Border border)
    {
        return {job.input(), job.size, job.inputIsColour() ? 3 : 1, border};
    }

    KERNELCAM_HOST_DEVICE int rowBytes() const { return channels * size.width; }

    KERNELCAM_HOST_DEVICE int inside(int position, int length) const
    {
        return border == Border::Reflect ? reflect101(position, length) : clamped(position, 0, length - 1);
    }

    // `y` may be outside the picture.
    KERNELCAM_HOST_DEVICE const std::uint8_t* row(int y) const { return plane.row(inside(y, size.height)); }

    // `values` has one for each byte of a row. This sets those for `radius` more pixels on each side.
    template <typename T> void extend(T* values, int radius) const
    {
        const int last = size.width - 1;
        const auto copy = [=](auto count, auto inwardsAt) {
            for (std::ptrdiff_t distance = 1; distance <= radius; ++distance) {
                const std::ptrdiff_t inwards = inwardsAt(static_cast<int>(distance));
                for (int channel = 0; channel < count; ++channel) {
                    values[channel - count * distance] = values[channel + count * inwards];
                    values[channel + count * (last + distance)] = values[channel + count * (last - inwards)];
                }
            }
        };
        const auto nearby = [step = border == Border::Reflect ? 1 : 0](int distance) {
            return step * distance;
        };
        if (radius > last)
            copy(channels, [this](int distance) { return inside(-distance, size.width); });
        else if (channels == 1)
            copy(std::integral_constant<int, 1>(), nearby);
        else
            copy(std::integral_constant<int, 3>(), nearby);
    }
};

// A two-stage formula first makes `kept` values of a line of pixels, and then one level from those of the
// neighbouring lines. Each line's work is thus shared by all the pixels that see it. The formula must not
// mind whether the lines are rows or columns, nor whether a value is one pixel's or a pair's.
template <typename Formula>
concept TwoStageFormula =
    Formula::radius > 0 && Formula::kept > 0 &&
    requires(const Formula& formula, std::uint8_t (*pixel)(int), std::uint8_t (*value)(int, int)) {
        formula.ofLine(pixel);
        formula.ofLines(value);
    };

} // namespace kernelcam
