#pragma once

#include "filters/person/network.h"

namespace kernelcam {

void computeLayerRows(const LayerCall& call, int top, int bottom);

} // namespace kernelcam
