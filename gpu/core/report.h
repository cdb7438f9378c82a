#pragma once

#include "core/view.h"

#include <optional>

namespace kernelcam {

// Something that a filter has to say of one frame, such as "learning, 40 of 120".
struct Readout {
    const View* view; // The one that it belongs beside.
    std::string text;
    bool isRefusal = false; // The view could not be made, and is blank.

    // Set when the filter chose a parameter's value for itself.
    const Param* param = nullptr;
    double value = 0;
};

inline constexpr int levelCount = 256;
using LevelCounts = std::array<std::uint32_t, levelCount>;

// Of a view's levels, or of a colour view's grey.
struct Histogram {
    const View* view;
    LevelCounts counts;
    int min;
    int max;
    double mean;
};

struct Report {
    std::vector<Readout> readouts;
    std::optional<Histogram> histogram;
};

} // namespace kernelcam
