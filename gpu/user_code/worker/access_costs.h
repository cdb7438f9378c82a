#pragma once

#include "user_code/worker/trial_result.h"

#include <vector>

namespace kernelcam {

struct TracedAccess {
    std::uint32_t instruction;
    std::uint16_t thread;
    std::uint16_t bytes;
    bool isShared;
    bool isLookup;
    std::uint64_t address;
};

// Adds the cost of each instruction in one block's accesses. A warp's request is the n-th access that each of
// its threads makes at that instruction.
void addCosts(const std::vector<TracedAccess>& accesses, TrialResult& result);

} // namespace kernelcam
