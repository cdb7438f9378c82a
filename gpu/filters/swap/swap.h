#pragma once

#include "core/pass.h"

namespace kernelcam {

inline constexpr View swapView{
    .name = "swap-rb",
    .title = "Swap R/B",
    .help = "Its input as it looks when BGR is taken for RGB.",
    .format = PixelFormat::Bgr,
};

inline constexpr Param swapInput = mainInput("swap-rb.input", InputForm::Colour);

Filter swapFilter();
std::unique_ptr<Pass> makeCpuSwap();

} // namespace kernelcam
