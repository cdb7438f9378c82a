#pragma once

#include "core/report.h"
#include "core/view.h"
#include "params/settings.h"

#include <functional>

namespace kernelcam {

// A probe is one pixel of one pass, with the pictures that the pass read and made, in host memory.
struct Probe {
    const Settings& settings;
    Point at;
    Size size;
    std::string inputName{};
    ImageView input{};             // This is the first plane that the pass reads.
    bool takesGreyOfInput = false; // The engine converted a colour input before the pass saw it.
    std::function<ImageView(const View&)> made{};
    const Report* report = nullptr; // This is null unless the step has been asked about this very pixel.
    const Table* table = nullptr;
    std::string secondName{};
    ImageView second{}; // This is the last plane that the pass reads, if it reads two.
    Mapping toInput{};  // This takes a place in the pass's view to that place in its input.

    // When the channels of a colour input are filtered separately, the explanation follows the green one.
    bool explainsGreen() const { return input.layout.format == PixelFormat::Bgr && !takesGreyOfInput; }

    // Returns the level of a neighbour in the input, with the border reflected or repeated.
    int level(int dx = 0, int dy = 0) const;
    int repeatedLevel(int dx, int dy) const;

    Colour colour() const; // Returns the input's pixel as a colour, even if the input is grey.
    int madeLevel(const View& view) const { return made(view).planes[0].row(at.y)[at.x]; }

    // Returns an explanation's last line, such as "→ 118".
    std::string resultLine(int level) const;
};

// A grid holds numbers that belong to a pixel and its neighbours.
struct NumberGrid {
    enum class Kind : std::uint8_t {
        Weights, // They multiply the grid before them.
        Levels,
        Figures,
    };

    std::string caption;
    Size size;
    std::vector<double> values{}; // The values go row by row.
    Kind kind = Kind::Weights;

    // Fills a grid by calling `at(dx, dy)`.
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

    // Returns the input's levels around the pixel, with the border reflected.
    static NumberGrid around(const Probe& probe, Size size);

    double dot(const NumberGrid& other) const;
};

// Lists the pixels that matter to one thread of a user's kernel. The last two lists are of the step's input.
struct PixelSets {
    std::vector<Point> block{};
    std::vector<Point> warp{};
    std::vector<Point> read{};
    std::vector<Point> shared{}; // Its block puts these into shared memory.
};

// An explanation tells how a pass arrived at one pixel's value. It is worked out again from the pass's
// inputs.
struct Explanation {
    // These are usually a neighbourhood, followed by the weights that it is multiplied by.
    std::vector<NumberGrid> grids;
    std::vector<std::string> lines;
    PixelSets pixels{};
};

// Explains a view that only moves or scales its input, by saying where the pixel comes from.
Explanation explainResampling(const Probe& probe, const View& view);

} // namespace kernelcam
