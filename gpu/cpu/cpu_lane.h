#pragma once

#include "core/lane.h"

namespace kernelcam {

std::unique_ptr<Lane> makeCpuLane(SharedClock clock = realClock());

} // namespace kernelcam
