#pragma once

#include "core/lane.h"

namespace kernelcam {

std::unique_ptr<Lane> makeCpuLane();

} // namespace kernelcam
