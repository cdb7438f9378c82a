#pragma once

#include "filters/convolve/convolve.h"

namespace kernelcam {

void convolveRows(const Convolution& convolution, const Job& job, int top, int bottom);

} // namespace kernelcam
