#pragma once

#include "core/settings.h"
#include "core/view.h"

#include <functional>

namespace kernelcam {

// One pixel of a result that is in host memory.
struct Probe {
    const Settings& settings;
    Point at;
    Size size;
    std::function<ImageView(const View&)> image; // Has the filter's inputs.

    // Of a neighbour, with the border reflected.
    int level(const View& view, int dx = 0, int dy = 0, int channel = 0) const
    {
        const ImageView pixels = image(view);
        const int channels = pixels.layout.format == PixelFormat::Bgr ? 3 : 1;
        return pixels.planes[0].row(
            reflect101(at.y + dy, size.height))[channels * reflect101(at.x + dx, size.width) + channel];
    }
};

// Numbers around a pixel.
struct NumberGrid {
    std::string caption;
    Size size;
    std::vector<double> values{}; // Row by row.
    bool holdsLevels = false;     // Rather than weights.

    // From `at(dx, dy)`.
    template <typename At>
    static NumberGrid of(std::string caption, Size size, At at, bool holdsLevels = false)
    {
        NumberGrid grid{std::move(caption), size, {}, holdsLevels};
        for (int dy = -size.height / 2; dy <= size.height / 2; ++dy) {
            for (int dx = -size.width / 2; dx <= size.width / 2; ++dx)
                grid.values.push_back(at(dx, dy));
        }
        return grid;
    }

    static NumberGrid around(const Probe& probe, const View& view, Size size, int channel = 0)
    {
        const auto level = [&](int dx, int dy) { return probe.level(view, dx, dy, channel); };
        return of(std::string(view.name), size, level, true);
    }

    double dot(const NumberGrid& other) const
    {
        double sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i)
            sum += values[i] * other.values[i];
        return sum;
    }
};

// How a filter came to one pixel's value, worked out again from its inputs.
struct Explanation {
    const View* view;
    std::vector<NumberGrid> grids; // A neighbourhood, then the weights that it is multiplied by.
    std::vector<std::string> lines;
};

} // namespace kernelcam
