#include "cpu/cpu_runner.h"
#include "filters/morphology/morphology_pass.h"

#include <vector>

namespace kernelcam {
namespace {

// Dilates or erodes the rows of one band.
template <Grow What> class RowGrowth {
public:
    RowGrowth(const ByteRows& input, Plane output) : input_(input), output_(output), bytes_(input.rowBytes())
    {
    }

    // This is van Herk's method. Within a block of rows, every window is the end of one run of rows and the
    // start of the next, so the cost does not depend on the radius.
    void bySquare(int radius, int top, int bottom)
    {
        if (radius == 1) { // Three rows are quicker to compare directly.
            for (int y = top; y < bottom; ++y) {
                pick(held(), input_.row(y - 1), input_.row(y), input_.row(y + 1));
                spread(1, output_.row(y));
            }
            return;
        }
        const int side = 2 * radius + 1;
        const int pitch = roundUp(bytes_, 64);
        std::vector<std::uint8_t> memory(static_cast<std::size_t>(side) * pitch);
        const Plane kept{memory.data(), pitch};
        std::array<const std::uint8_t*, 2 * maxFootprintRadius + 1> ends{};
        for (int first = top; first < bottom; first += side) {
            const std::uint8_t* start = ends[side - 1] = input_.row(first + radius);
            for (int i = side - 2; i >= 0; --i)
                ends[i] = pick(kept.row(i), ends[i + 1], input_.row(first - radius + i));
            for (int i = 0; i < lesser(side, bottom - first); ++i) {
                if (i > 0)
                    start = pick(kept.row(side - 1), start, input_.row(first + radius + i));
                std::uint8_t* out = output_.row(first + i);
                pick(radius == 0 ? out : held(), ends[i], start);
                // Each pass across triples the width that has been covered.
                for (int reach = 0; reach < radius;) {
                    const int step = lesser(2 * reach + 1, radius - reach);
                    reach += step;
                    spread(step, reach == radius ? out : nullptr);
                }
            }
        }
    }

    // This is the method of Growth, for bytes.
    void byDisc(const Footprint& shape, int top, int bottom)
    {
        for (int y = top; y < bottom; ++y) {
            std::memcpy(held(), input_.row(y), bytes_);
            for (int dy = 0; dy <= shape.radius; ++dy) {
                if (dy > 0)
                    pick(dy == shape.radius ? output_.row(y) : held(), held(), input_.row(y - dy),
                         input_.row(y + dy));
                for (int step = shape.halfWidths[dy + 1]; step < shape.halfWidths[dy]; ++step)
                    spread(1, nullptr);
            }
        }
    }

private:
    template <typename... Rows>
    std::uint8_t* pick(std::uint8_t* out, const std::uint8_t* first, Rows... others) const
    {
        KERNELCAM_INDEPENDENT
        for (int x = 0, bytes = bytes_; x < bytes; ++x) {
            std::uint8_t best = first[x];
            ((best = What == Grow::Light ? greater(best, others[x]) : lesser(best, others[x])), ...);
            out[x] = best;
        }
        return out;
    }

    void spread(int step, std::uint8_t* out)
    {
        std::uint8_t* from = held();
        input_.extend(from, step);
        current_ = 1 - current_;
        pick(out != nullptr ? out : held(), from, from - input_.channels * step,
             from + input_.channels * step);
    }

    std::uint8_t* held() { return rows_[current_].at(); }

    ByteRows input_;
    Plane output_;
    int bytes_;
    int current_ = 0;
    std::array<RowBuffer<std::uint8_t>, 2> rows_;
};

template <Grow What>
void growBands(const CpuRunner& runner, const ByteRows& input, Plane output, const Footprint& shape)
{
    runner.forEachWideBand(input.size, [&](int top, int bottom, auto) {
        RowGrowth<What> growth(input, output);
        shape.isSquare() ? growth.bySquare(shape.radius, top, bottom) : growth.byDisc(shape, top, bottom);
    });
}

} // namespace

void growBytes(const CpuRunner& runner, const ByteRows& input, const Target& target, const Footprint& shape,
               Grow what)
{
    (what == Grow::Light ? growBands<Grow::Light> : growBands<Grow::Dark>)(runner, input, target.work, shape);
}

std::unique_ptr<Pass> makeCpuMorphology()
{
    return std::make_unique<MorphologyPass<CpuRunner>>();
}

} // namespace kernelcam
