#pragma once

#include "filters/flow/flow.h"
#include "filters/flow/tvl1.h"

namespace kernelcam {

// Holds everything that decides a frame's work, so that work is the same for every frame.
struct FlowPlan {
    std::vector<Level> levels; // The finest level comes first.
    int warps = 0;
    int iterations = 0;
    float reach = 0;

    static FlowPlan from(const Settings& settings, Size frame);
    bool operator==(const FlowPlan&) const = default;

    // Returns where a level starts among a pyramid's floats. For the level after the last, that is the number
    // of floats.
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
