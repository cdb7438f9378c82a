#pragma once

#include "core/filter.h"

namespace kernelcam {

// Reports the histogram of Job::histogramOf. That may be any view, so it runs after the registry's filters.
const Filter& histogramFilter();

std::unique_ptr<Pass> makeCpuHistogram();
std::unique_ptr<Pass> makeCudaHistogram();

} // namespace kernelcam
