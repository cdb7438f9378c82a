#pragma once

#include "filters/flow/flow.h"
#include "filters/flow/tvl1.h"

namespace kernelcam {

// All that decides a frame's work, which is thus the same for every frame.
struct FlowPlan {
    std::vector<Level> levels; // The finest first.
    int warps = 0;
    int iterations = 0;
    float reach = 0;

    static FlowPlan from(const Settings& settings, Size frame);
    bool operator==(const FlowPlan&) const = default;

    // Where a level starts in a pyramid's floats; past the last, their number.
    std::size_t startOf(std::size_t level) const
    {
        std::size_t start = 0;
        for (std::size_t i = 0; i < level; ++i)
            start += levels[i].count();
        return start;
    }
};

std::string explainFlowRefusal(Size size, std::size_t bytes);

} // namespace kernelcam
