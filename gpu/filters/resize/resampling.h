#pragma once

#include "core/image_view.h"

#include <cmath>

// Both engines share these weights, which say what each pixel of a resized picture is made of.
namespace kernelcam {

// Lists the pixels along one axis that are averaged into one pixel of a smaller picture. Only the first and
// the last may be covered in part. The weights and the order of the sums are those of OpenCV's INTER_AREA.
struct Coverage {
    int first;
    int count;
    float firstWeight;
    float middleWeight;
    float lastWeight;

    KERNELCAM_HOST_DEVICE float weight(int i) const
    {
        return i == 0 ? firstWeight : i == count - 1 ? lastWeight : middleWeight;
    }

    static Coverage of(int index, int from, int to)
    {
        constexpr double sliver = 1e-3;
        const double scale = 1 / (1.0 * to / from);
        const double start = index * scale;
        const double end = start + scale;
        const double width = lesser(scale, from - start);
        const int wholeEnd = lesser(static_cast<int>(end), from - 1);
        const int wholeStart = lesser(static_cast<int>(std::ceil(start)), wholeEnd);
        const bool hasHead = wholeStart - start > sliver;
        const bool hasTail = end - wholeEnd > sliver;
        const auto middle = static_cast<float>(1 / width);
        const float tail =
            hasTail ? static_cast<float>(lesser(lesser(end - wholeEnd, 1.0), width) / width) : middle;
        const int count = wholeEnd - wholeStart + (hasHead ? 1 : 0) + (hasTail ? 1 : 0);
        const float head = hasHead      ? static_cast<float>((wholeStart - start) / width)
                           : count == 1 ? tail
                                        : middle;
        return {wholeStart - (hasHead ? 1 : 0), count, head, middle, tail};
    }
};

// Names the two pixels along one axis that a pixel of a larger picture lies between.
struct LinearTap {
    static constexpr int unit = 2048;

    int first;
    int second;
    int secondWeight;

    static LinearTap of(int index, int from, int to)
    {
        const auto place = static_cast<float>((index + 0.5) * (1 / (1.0 * to / from)) - 0.5);
        const auto first = static_cast<int>(std::floor(place));
        return {clamped(first, 0, from - 1), clamped(first + 1, 0, from - 1),
                static_cast<int>(std::lrint((place - static_cast<float>(first)) * unit))};
    }
};

// This is the second fixed-point step of OpenCV's INTER_LINEAR. It blends two rows that have been blended
// across.
KERNELCAM_HOST_DEVICE std::uint8_t blendedDown(std::int16_t above, std::int16_t below,
                                               std::int16_t belowWeight)
{
    const auto part = [](std::int16_t sum, std::int16_t weight) {
        return static_cast<std::int16_t>(sum * weight >> 16);
    };
    return static_cast<std::uint8_t>(
        static_cast<std::int16_t>(part(above, static_cast<std::int16_t>(LinearTap::unit - belowWeight)) +
                                  part(below, belowWeight) + 2) >>
        2);
}

} // namespace kernelcam
