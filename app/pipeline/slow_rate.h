#pragma once

#include "pipeline/statistics.h"

namespace kernelcam {

// Why fewer frames are shown than the source's mode promises, in plain words; empty if they are not.
std::string explainSlowRate(const SourceInfo& source, const StatisticsSnapshot& statistics);

} // namespace kernelcam
