#pragma once

#include "core/plan.h"

namespace kernelcam {

const std::vector<Filter>& allFilters();

// The name may be in any letter case. An unknown one throws UsageError, which lists the filters.
const Filter& findFilter(std::string_view name);

// The rewrites are in the order in which they are tried on a plan.
std::span<const PlanRewrite> allRewrites();

// The engine adds these passes to a plan by itself.
const PassInfo& conversionTo(PixelFormat format);

// Returns the pass that fits a step's other inputs to its main one.
const PassInfo& fittingBy(const Mapping& mapping);
const PassInfo& histogramPass();

} // namespace kernelcam
