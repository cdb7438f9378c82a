#pragma once

#include "core/view.h"

namespace kernelcam {

// This view is a mask in the form of a BitMask. A pass that declares `makesPackedMask` is asked for it beside
// its own view, and a pass that declares `takesPackedMask` may be given it as its first input.
inline constexpr View packedMaskView{
    .name = "bits",
    .title = "Bits",
    .help = "A mask at one bit a pixel.",
    .format = PixelFormat::Bits,
};

struct Plan;

// This rewrite makes masks travel between such passes as bits. Their bytes are then made only if they are
// wanted.
void packMasks(Plan& plan);

} // namespace kernelcam
