#pragma once

#include "core/filter.h"

namespace kernelcam {

// The least work that gives some views.
struct Plan {
    std::vector<const Filter*> filters; // In running order.
    Views inputs;                       // Those that one filter makes and another reads.
    std::vector<const Filter*> resting; // Those of `filters` that sit this frame out.
};

enum class StandIns : std::uint8_t { Allowed, Ignored };

// No filter has to make the view that is `given`.
Plan makePlan(const std::vector<Filter>& filters, const Settings& settings, Views wanted,
              StandIns standIns = StandIns::Allowed, const View* given = nullptr);

} // namespace kernelcam
