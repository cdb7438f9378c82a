#pragma once

#include "filters/flow/tvl1.h"

// What happens between TV-L1's iterations, as steps for a runner.
namespace kernelcam {

// Calls `formula(index, x, y, near)`, where `near(plane, dx, dy)` gives neighbours with the border
// replicated.
template <typename Formula> struct Neighbourly {
    static constexpr int radius = 2;

    Level level;
    Formula formula;

    KERNELCAM_HOST_DEVICE void inner(int x, int y) const
    {
        const std::ptrdiff_t row = level.at(0, y);
        formula(row + x, x, y, [&](const float* plane, int dx, int dy) {
            return (plane + row + dy * level.stride + dx)[x];
        });
    }

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        formula(level.at(x, y), x, y, [&](const float* plane, int dx, int dy) {
            return plane[level.at(clamped(x + dx, 0, level.size.width - 1),
                                  clamped(y + dy, 0, level.size.height - 1))];
        });
    }
};

// Bilinear sampling of one level at the centres of another size's pixels.
struct Resampler {
    Level from;
    float stepX;
    float stepY;

    Resampler(Level level, Size to)
        : from(level), stepX(static_cast<float>(level.size.width) / static_cast<float>(to.width)),
          stepY(static_cast<float>(level.size.height) / static_cast<float>(to.height))
    {
    }

    KERNELCAM_HOST_DEVICE float operator()(const float* plane, int x, int y) const
    {
        const float column = greater((static_cast<float>(x) + 0.5F) * stepX - 0.5F, 0.0F);
        const float row = greater((static_cast<float>(y) + 0.5F) * stepY - 0.5F, 0.0F);
        const auto left = static_cast<int>(column);
        const auto top = static_cast<int>(row);
        const int right = lesser(left + 1, from.size.width - 1);
        const auto along = [&](int line) {
            const float* values = plane + from.at(0, line);
            return values[left] + (column - static_cast<float>(left)) * (values[right] - values[left]);
        };
        const float upper = along(top);
        return upper +
               (row - static_cast<float>(top)) * (along(lesser(top + 1, from.size.height - 1)) - upper);
    }

    // In the other size's pixels.
    KERNELCAM_HOST_DEVICE Vector flowAt(const FlowPlanes& flow, int x, int y) const
    {
        return {(*this)(flow[0], x, y) / stepX, (*this)(flow[1], x, y) / stepY};
    }
};

// The mean of the grey that one pixel of a level covers.
struct Shrinker {
    Plane grey;
    Size size;
    Level level;
    float* out;

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        if (level.size.width == size.width && level.size.height == size.height) {
            out[level.at(x, y)] = grey.row(y)[x];
            return;
        }
        // In these units a grey pixel is as wide as the level, and a level's pixel as wide as the grey.
        const auto overlap = [](int pixel, int span, int greyPixel, int greySpan) {
            return static_cast<float>(lesser((pixel + 1) * span, (greyPixel + 1) * greySpan) -
                                      greater(pixel * span, greyPixel * greySpan));
        };
        const int left = x * size.width / level.size.width;
        float sum = 0;
        for (int row = y * size.height / level.size.height; row * level.size.height < (y + 1) * size.height;
             ++row) {
            float line = 0;
            for (int column = left; column * level.size.width < (x + 1) * size.width; ++column)
                line += overlap(x, size.width, column, level.size.width) *
                        static_cast<float>(grey.row(row)[column]);
            sum += overlap(y, size.height, row, level.size.height) * line;
        }
        out[level.at(x, y)] = sum / static_cast<float>(size.width * size.height);
    }
};

// Keys' cubic with A = -0.75, for the four pixels around a position `t` past the second.
KERNELCAM_HOST_DEVICE std::array<float, 4> cubicWeights(float t)
{
    constexpr float a = -0.75F;
    const float first = a * t * (1 - t) * (1 - t);
    const float second = ((a + 2) * t - (a + 3)) * t * t + 1;
    const float last = a * t * t * (1 - t);
    return {first, second, 1 - first - second - last, last};
}

// Samples the new frame where the flow says that each pixel went.
struct Warp {
    Level level;
    const float* image;
    FlowPlanes flow;
    float* out;

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        const int index = level.at(x, y);
        const int right = level.size.width - 1;
        const int bottom = level.size.height - 1;
        const float column = clamped(static_cast<float>(x) + flow[0][index], 0.0F, static_cast<float>(right));
        const float row = clamped(static_cast<float>(y) + flow[1][index], 0.0F, static_cast<float>(bottom));
        const auto left = static_cast<int>(column);
        const auto top = static_cast<int>(row);
        const std::array<float, 4> across = cubicWeights(column - static_cast<float>(left));
        const std::array<float, 4> down = cubicWeights(row - static_cast<float>(top));
        float sum = 0;
        KERNELCAM_UNROLL
        for (int j = 0; j < 4; ++j) {
            const int start = level.at(0, clamped(top + j - 1, 0, bottom));
            float line = 0;
            KERNELCAM_UNROLL
            for (int i = 0; i < 4; ++i)
                line = multiplyAdd(across[i], image[start + clamped(left + i - 1, 0, right)], line);
            sum = multiplyAdd(down[j], line, sum);
        }
        out[index] = sum;
    }
};

// The gradient is a blend of both frames', which is nearer the truth along the way between them.
// A pixel that has left the picture says nothing, and follows its neighbours.
struct Linearise {
    Size size;
    const float* before;
    const float* warped;
    FlowPlanes flow;
    TermPlanes terms;

    template <typename Near>
    KERNELCAM_HOST_DEVICE void operator()(std::ptrdiff_t index, int x, int y, Near near) const
    {
        const auto slope = [&](const float* image, int dx, int dy) {
            return 8 * (near(image, dx, dy) - near(image, -dx, -dy)) -
                   (near(image, 2 * dx, 2 * dy) - near(image, -2 * dx, -2 * dy));
        };
        const auto blended = [&](int dx, int dy) {
            return 0.4F / 12 * slope(before, dx, dy) + 0.6F / 12 * slope(warped, dx, dy);
        };
        const float u = flow[0][index];
        const float v = flow[1][index];
        const float column = static_cast<float>(x) + u + 0.5F;
        const float row = static_cast<float>(y) + v + 0.5F;
        const float margin = lesser(lesser(column, static_cast<float>(size.width) - column),
                                    lesser(row, static_cast<float>(size.height) - row));
        const float counts = margin >= 0 ? 1 : 0;
        const float gx = counts * blended(1, 0);
        const float gy = counts * blended(0, 1);
        terms[2][index] = warped[index] - before[index] - gx * u - gy * v;
        terms[0][index] = gx;
        terms[1][index] = gy;
    }
};

// Of five in a line. Across and then down, it removes outliers as well as a 5x5 median does.
template <int Dx, int Dy> struct LineMedian {
    FlowPlanes from;
    FlowPlanes to;

    template <typename Near>
    KERNELCAM_HOST_DEVICE void operator()(std::ptrdiff_t index, int /*x*/, int /*y*/, Near near) const
    {
        const auto median = [&](const float* plane) {
            const auto at = [&](int step) { return near(plane, step * Dx, step * Dy); };
            const float low = greater(lesser(at(-2), at(-1)), lesser(at(1), at(2)));
            const float high = lesser(greater(at(-2), at(-1)), greater(at(1), at(2)));
            return clamped(at(0), lesser(low, high), greater(low, high));
        };
        const float u = median(from[0]);
        const float v = median(from[1]);
        to[0][index] = u;
        to[1][index] = v;
    }
};

} // namespace kernelcam
