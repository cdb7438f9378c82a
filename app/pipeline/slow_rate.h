#pragma once

#include "pipeline/statistics.h"

namespace kernelcam {

// Says in plain words why fewer frames are shown than the source's mode promises. It is empty if they are
// not.
std::string explainSlowRate(const SourceInfo& source, const StatisticsSnapshot& statistics);

} // namespace kernelcam
