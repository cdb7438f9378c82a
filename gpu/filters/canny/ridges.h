#pragma once

#include "core/stencil.h"
#include "filters/canny/canny.h"
#include "filters/edges/gradient.h"

namespace kernelcam {

// A slope holds |gx| + |gy| in its upper bits. Its two lowest bits say which way the gradient points.
struct Slope {
    static constexpr int radius = 1;
    enum Sector : std::uint8_t { Across, Down, Diagonal, OtherDiagonal };

    template <typename Pixel> KERNELCAM_HOST_DEVICE std::uint16_t operator()(Pixel pixel) const
    {
        // These are the tangents of 22.5 and 67.5 degrees, in units of 2^-15.
        constexpr int shallow = 13573;
        constexpr int steep = 79109;
        const auto [gx, gy] = gradientOf<GradientOperator::Sobel3>(pixel);
        const int run = abs(gx);
        const int rise = abs(gy) << 15;
        const int diagonal = (gx ^ gy) < 0 ? OtherDiagonal : Diagonal;
        const int notAcross = rise > steep * run ? Down : diagonal;
        return static_cast<std::uint16_t>((run + abs(gy)) << 2 | (rise < shallow * run ? Across : notAcross));
    }
};

struct Ridge {
    static constexpr int radius = 1;
    static constexpr int weak = 127;
    static constexpr int strong = 255;

    int low;
    int high;

    static Ridge from(const Settings& settings)
    {
        const int one = settings.whole(cannyLow);
        const int other = settings.whole(cannyHigh);
        return {lesser(one, other), greater(one, other)};
    }

    // Of two equal neighbours across or down, the first is the ridge.
    template <typename Pixel> KERNELCAM_HOST_DEVICE std::uint8_t operator()(Pixel slope) const
    {
        const auto sizeAt = [&](int dx, int dy) { return slope(dx, dy) >> 2; };
        const int sector = slope(0, 0) & 3;
        const int across = greater(sizeAt(-1, 0), sizeAt(1, 0) - 1);
        const int down = greater(sizeAt(0, -1), sizeAt(0, 1) - 1);
        const int diagonal = greater(sizeAt(-1, -1), sizeAt(1, 1));
        const int otherDiagonal = greater(sizeAt(1, -1), sizeAt(-1, 1));
        const int straight = sector == Slope::Across ? across : down;
        const int slanted = sector == Slope::Diagonal ? diagonal : otherDiagonal;
        const int toBeat = greater(sector < Slope::Diagonal ? straight : slanted, low);
        const int strength = sizeAt(0, 0) > high ? strong : weak;
        return static_cast<std::uint8_t>(sizeAt(0, 0) > toBeat ? strength : 0);
    }
};

using Slopes = Stencil<Slope, Border::Replicate>;
using Ridges = Stencil<Ridge, Border::Zero, std::uint16_t>;

} // namespace kernelcam
