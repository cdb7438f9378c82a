#pragma once

#include "core/portable.h"

namespace kernelcam {

// Names the two cells of a coarse row or column between whose centres a place lies.
struct Between {
    int first;
    int second;
    float share; // This is the weight of the second.

    // Cell i has its centre at i. Beyond the first and the last, those are repeated.
    KERNELCAM_HOST_DEVICE static Between at(float place, int cells)
    {
        const float inside = clamped(place, 0.0F, static_cast<float>(cells - 1));
        const auto first = static_cast<int>(inside);
        return {first, lesser(first + 1, cells - 1), inside - static_cast<float>(first)};
    }

    // The pixels and the cells cover the same length.
    KERNELCAM_HOST_DEVICE static Between of(int pixel, int pixels, int cells)
    {
        return at((static_cast<float>(pixel) + 0.5F) *
                          (static_cast<float>(cells) / static_cast<float>(pixels)) -
                      0.5F,
                  cells);
    }

    template <typename Value> KERNELCAM_HOST_DEVICE float blend(Value value) const
    {
        const float start = value(first);
        return start + (value(second) - start) * share;
    }
};

} // namespace kernelcam
