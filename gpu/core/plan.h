#pragma once

#include "core/filter.h"

namespace kernelcam {

// The least work that gives some views.
struct Plan {
    std::vector<const Filter*> filters; // In running order.
    Views inputs;                       // Those that one filter makes and another reads.
};

enum class StandIns : std::uint8_t { Allowed, Ignored };

Plan makePlan(const std::vector<Filter>& filters, const Settings& settings, Views wanted,
              StandIns standIns = StandIns::Allowed);

} // namespace kernelcam
