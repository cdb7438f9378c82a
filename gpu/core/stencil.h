#pragma once

#include "core/image_view.h"

namespace kernelcam {

enum class Border : std::uint8_t { Reflect, Replicate, Zero };

// Works out one pixel from a function that gives its neighbours, out to `radius` each way.
template <typename Formula>
concept StencilFormula =
    Formula::radius >= 0 &&
    requires(const Formula& formula, std::uint8_t (*pixel)(int, int)) { formula(pixel); };

// A stencil paints each pixel as `formula(pixel)`. There `pixel(dx, dy)` gives the neighbours in a plane of
// T, out to Formula::radius.
template <StencilFormula Formula, Border Outside = Border::Reflect, typename T = std::uint8_t>
struct Stencil {
    static constexpr int radius = Formula::radius;

    Plane plane;
    Size size;
    Formula formula;

    // This is for pixels whose neighbours are all inside the picture. It has no branch, so that loops over it
    // are vectorised.
    KERNELCAM_HOST_DEVICE auto inner(int x, int y) const
    {
        return formula([&](int dx, int dy) { return plane.rowOf<T>(y + dy)[x + dx]; });
    }

    // Few pixels are near the border, so the CPU keeps one copy of this for all its vector widths.
    KERNELCAM_OUT_OF_LINE auto nearBorder(int x, int y) const
    {
        int columns[2 * radius + 1];
        int rows[2 * radius + 1];
        KERNELCAM_UNROLL
        for (int offset = -radius; offset <= radius; ++offset) {
            columns[radius + offset] = inside(x + offset, size.width);
            rows[radius + offset] = inside(y + offset, size.height);
        }
        return formula([&](int dx, int dy) {
            const int column = columns[radius + dx];
            const int row = rows[radius + dy];
            return Outside == Border::Zero && (column != x + dx || row != y + dy)
                       ? T{}
                       : plane.rowOf<T>(row)[column];
        });
    }

    KERNELCAM_HOST_DEVICE auto operator()(int x, int y) const
    {
        const bool isInner =
            x >= radius && y >= radius && x < size.width - radius && y < size.height - radius;
        return isInner ? inner(x, y) : nearBorder(x, y);
    }

    KERNELCAM_HOST_DEVICE static int inside(int position, int length)
    {
        return Outside == Border::Reflect ? reflect101(position, length) : clamped(position, 0, length - 1);
    }
};

} // namespace kernelcam
