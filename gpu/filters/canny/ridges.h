#pragma once

#include "core/stencil.h"
#include "filters/canny/canny.h"
#include "filters/edges/gradient.h"

namespace kernelcam {

// Every number here fits in 16 bits, so a CPU's vector holds twice as many pixels. A GPU is faster with 32.
#ifdef __CUDA_ARCH__
using Short = int;
#else
using Short = std::int16_t;
#endif

// A slope holds |gx| + |gy| in its upper bits. Its two lowest bits say which way the gradient points.
struct Slope {
    static constexpr int radius = 1;
    enum Sector : std::uint8_t { Across, Down, Diagonal, OtherDiagonal };

    template <typename Pixel> KERNELCAM_HOST_DEVICE std::uint16_t operator()(Pixel pixel) const
    {
        // This is the tangent of 22.5 degrees, in units of 2^-16. The tangent of 67.5 degrees is 2 more.
        constexpr int tangent = 27146;
        const Gradient gradient = gradientOf<GradientOperator::Sobel3>(pixel);
        const Short gx = gradient.x;
        const Short gy = gradient.y;
        const Short run = greater<Short>(gx, -gx);
        const Short rise = greater<Short>(gy, -gy);
        const Short shallow = run * tangent >> 16;
        const Short steep = shallow + 2 * run;
        const Short diagonal = static_cast<Short>(gx ^ gy) < 0 ? OtherDiagonal : Diagonal;
        const Short notAcross = rise > steep ? Short{Down} : diagonal;
        return static_cast<std::uint16_t>((run + rise) << 2 | (rise > shallow ? notAcross : Short{Across}));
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
        const auto sizeAt = [&](int dx, int dy) -> Short { return slope(dx, dy) >> 2; };
        const Short sector = slope(0, 0) & 3;
        const Short across = greater<Short>(sizeAt(-1, 0), sizeAt(1, 0) - 1);
        const Short down = greater<Short>(sizeAt(0, -1), sizeAt(0, 1) - 1);
        const Short diagonal = greater(sizeAt(-1, -1), sizeAt(1, 1));
        const Short otherDiagonal = greater(sizeAt(1, -1), sizeAt(-1, 1));
        const Short straight = sector == Slope::Across ? across : down;
        const Short slanted = sector == Slope::Diagonal ? diagonal : otherDiagonal;
        const Short toBeat = greater<Short>(sector < Slope::Diagonal ? straight : slanted, low);
        const Short strength = sizeAt(0, 0) > static_cast<Short>(high) ? strong : weak;
        return static_cast<std::uint8_t>(sizeAt(0, 0) > toBeat ? strength : 0);
    }
};

using Slopes = Stencil<Slope, Border::Replicate>;
using Ridges = Stencil<Ridge, Border::Zero, std::uint16_t>;

} // namespace kernelcam
