#pragma once

#include "core/filter.h"

// What lies behind some views.
namespace kernelcam {

// The filters that they come from, stage by stage and in running order.
std::vector<const Filter*> stagesOf(const Settings& settings, const Views& views);

// The parameters that would change them, or the way that they are made.
std::vector<const Param*> paramsBehind(const Settings& settings, const Views& views);

// The planes from which their pixels can be explained.
Views inputsBehind(const Settings& settings, const Views& views);

bool anyLooksBack(const Settings& settings, const Views& views);

} // namespace kernelcam
