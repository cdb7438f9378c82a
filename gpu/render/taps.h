#pragma once

#include "render/rendering.h"

namespace kernelcam {

// Says how one axis is scaled. Each output has `count + 1` entries: its first input, and then the inputs'
// weights in 256ths.
struct Taps {
    static constexpr int unit = 256;

    int count = 0;
    std::vector<std::uint16_t> entries{};

    const std::uint16_t* of(int output) const { return entries.data() + output * (count + 1); }
};

struct TileTaps {
    Taps across;
    Taps down;

    static TileTaps of(const Rendering::Tile& tile, Size picture);
};

inline constexpr std::uint32_t opaque = 0xFF000000;

// Writes BGRA, with the same arithmetic as ScaledPixel: down the columns first, and rounded to bytes after
// each axis.
void scaleOnCpu(const ImageView& view, const TileTaps& taps, Plane target, Size size);

} // namespace kernelcam
