#pragma once

#include "core/filter.h"

namespace kernelcam {

inline constexpr View swapView{
    .name = "swap-rb",
    .title = "Swap R/B",
    .help = "The source as it looks when BGR is taken for RGB.",
    .workspace = "Kernel",
    .format = PixelFormat::Bgr,
};

Filter swapFilter();
std::unique_ptr<Pass> makeCpuSwap();
std::unique_ptr<Pass> makeCudaSwap();

} // namespace kernelcam
