#pragma once

#include "bench/workloads.h"

namespace kernelcam {

// Returns a workload for every filter, at its defaults and at each of its costliest settings, for each form
// of picture that it takes. Their names are like "filters/median/5/colour".
std::vector<Workload> filterWorkloads();

} // namespace kernelcam
