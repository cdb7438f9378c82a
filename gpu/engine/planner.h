#pragma once

#include "core/plan.h"
#include "engine/request.h"

#include <map>

namespace kernelcam {

// Returns the plan for a request, with every rewrite that applies. It depends on the frame's layout, not on
// its pixels.
Plan makePlan(const Request& request, bool crossesBus);

// Keeps the last plan, since most frames ask for the same as the one before.
class PlanCache {
public:
    const Plan& planFor(const Request& request, bool crossesBus);

private:
    ChainViews wanted_;
    std::optional<ChainViews> pinned_;
    std::string histogramOf_;
    Views rendered_;
    bool hasRenderings_ = false;
    bool isSettled_ = false; // See PassInfo::settle.
    std::map<std::string, Size> pictureSizes_;
    Layout layout_;
    std::optional<Plan> plan_;
};

} // namespace kernelcam
