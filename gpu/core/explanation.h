#pragma once

#include "core/report.h"
#include "core/settings.h"
#include "core/view.h"

#include <functional>

namespace kernelcam {

// One pixel of one pass, with the pictures that the pass read and made, in host memory.
struct Probe {
    const Settings& settings;
    Point at;
    Size size;
    std::string inputName{};
    ImageView input{};             // The first plane that the pass reads.
    bool takesGreyOfInput = false; // The engine converted a colour input before the pass saw it.
    std::function<ImageView(const View&)> made{};
    const Report* report = nullptr; // Null unless it has been asked about this very pixel.
    const Table* table = nullptr;
    std::string secondName{};
    ImageView second{}; // The last plane that the pass reads, for one that reads two.

    // Of a colour input whose channels are filtered apart, the green one is explained.
    bool explainsGreen() const { return input.layout.format == PixelFormat::Bgr && !takesGreyOfInput; }

    // The level of a neighbour in the input, with the border reflected or repeated.
    int level(int dx = 0, int dy = 0) const;
    int repeatedLevel(int dx, int dy) const;

    Colour colour() const; // Of the input, even if that is grey.
    int madeLevel(const View& view) const { return made(view).planes[0].row(at.y)[at.x]; }

    // An explanation's last line, such as "→ 118".
    std::string resultLine(int level) const;
};

// Numbers around a pixel.
struct NumberGrid {
    enum class Kind : std::uint8_t {
        Weights, // They multiply the grid before them.
        Levels,
        Figures,
    };

    std::string caption;
    Size size;
    std::vector<double> values{}; // Row by row.
    Kind kind = Kind::Weights;

    // From `at(dx, dy)`.
    template <typename At>
    static NumberGrid of(std::string caption, Size size, At at, Kind kind = Kind::Weights)
    {
        NumberGrid grid{std::move(caption), size, {}, kind};
        for (int dy = -size.height / 2; dy <= size.height / 2; ++dy) {
            for (int dx = -size.width / 2; dx <= size.width / 2; ++dx)
                grid.values.push_back(at(dx, dy));
        }
        return grid;
    }

    // The input's levels, with the border reflected.
    static NumberGrid around(const Probe& probe, Size size);

    double dot(const NumberGrid& other) const;
};

// How a pass came to one pixel's value, worked out again from its inputs.
struct Explanation {
    std::vector<NumberGrid>
        grids; // As a rule a neighbourhood, and then the weights that it is multiplied by.
    std::vector<std::string> lines;
};

} // namespace kernelcam
