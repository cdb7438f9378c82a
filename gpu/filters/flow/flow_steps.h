#pragma once

#include "filters/flow/tvl1.h"

// These steps for a runner do what happens between TV-L1's iterations.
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

// Finds the two pixels of a line that lie on either side of the centre of a pixel of another line.
struct Between {
    int before;
    int after;
    float share;

    KERNELCAM_HOST_DEVICE Between(int pixel, float step, int length)
    {
        const float position = greater((static_cast<float>(pixel) + 0.5F) * step - 0.5F, 0.0F);
        before = static_cast<int>(position);
        after = lesser(before + 1, length - 1);
        share = position - static_cast<float>(before);
    }

    KERNELCAM_HOST_DEVICE float blend(float first, float second) const
    {
        return first + share * (second - first);
    }
};

// Samples one level bilinearly, at the centres of the pixels of another size.
struct Resampler {
    Level from;
    float stepX;
    float stepY;

    Resampler(Level level, Size to)
        : from(level), stepX(static_cast<float>(level.size.width) / static_cast<float>(to.width)),
          stepY(static_cast<float>(level.size.height) / static_cast<float>(to.height))
    {
    }

    KERNELCAM_HOST_DEVICE float along(const float* plane, int x, int row) const
    {
        const Between columns(x, stepX, from.size.width);
        return columns.blend(plane[from.at(columns.before, row)], plane[from.at(columns.after, row)]);
    }

    KERNELCAM_HOST_DEVICE float operator()(const float* plane, int x, int y) const
    {
        const Between rows(y, stepY, from.size.height);
        return rows.blend(along(plane, x, rows.before), along(plane, x, rows.after));
    }
};

// Enlarging across and then down leaves the larger step with no scattered reads, so it is vectorised.
// Vectors grow with the picture.
struct WidenFlow {
    Resampler across;
    Level wide;
    FlowPlanes from;
    FlowPlanes to;

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        to[0][wide.at(x, y)] = across.along(from[0], x, y);
        to[1][wide.at(x, y)] = across.along(from[1], x, y);
    }
};

struct HeightenFlow {
    Level wide;
    FlowPlanes from;
    float stepY;
    Vector growth;

    KERNELCAM_HOST_DEVICE Vector operator()(int x, int y) const
    {
        const Between rows(y, stepY, wide.size.height);
        const auto at = [&](const float* plane) {
            return rows.blend((plane + wide.at(0, rows.before))[x], (plane + wide.at(0, rows.after))[x]);
        };
        return {growth.x * at(from[0]), growth.y * at(from[1])};
    }
};

// Finds the pixels of a longer line that one pixel of a shorter line covers. The first and the last may be
// covered in part.
struct Cover {
    int first;
    int last;
    float firstCut;
    float lastCut;

    KERNELCAM_HOST_DEVICE Cover(int pixel, float step, int length)
    {
        const float start = static_cast<float>(pixel) * step;
        const float end = lesser(start + step, static_cast<float>(length));
        first = static_cast<int>(start);
        last = lesser(static_cast<int>(end), length - 1);
        firstCut = start - static_cast<float>(first);
        lastCut = static_cast<float>(last + 1) - end;
    }

    template <typename At> KERNELCAM_HOST_DEVICE float sum(At at) const
    {
        decltype(at(0)) whole = 0;
        for (int i = first; i <= last; ++i)
            whole += at(i);
        return static_cast<float>(whole) - firstCut * static_cast<float>(at(first)) -
               lastCut * static_cast<float>(at(last));
    }
};

// Gives the mean of the grey that one pixel of a level covers.
struct Shrinker {
    Plane grey;
    Size size;
    Level level;
    float* out;
    float stepX = static_cast<float>(size.width) / static_cast<float>(level.size.width);
    float stepY = static_cast<float>(size.height) / static_cast<float>(level.size.height);

    KERNELCAM_HOST_DEVICE void operator()(int x, int y) const
    {
        if (stepX == 1 && stepY == 1) {
            out[level.at(x, y)] = grey.row(y)[x];
            return;
        }
        const Cover across(x, stepX, size.width);
        const auto alongRow = [&](int row) {
            return across.sum([&](int column) { return int{grey.row(row)[column]}; });
        };
        out[level.at(x, y)] = Cover(y, stepY, size.height).sum(alongRow) / (stepX * stepY);
    }
};

// Returns the weights of Keys' cubic with A = -0.75, for the four pixels around a position that is `t` past
// the second.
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

// Takes the median of five pixels in a line. Run across and then down, it removes outliers as well as a 5x5
// median does.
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
