#pragma once

#include "core/between.h"
#include "core/runner.h"
#include "filters/backdrop/backdrop.h"

#include <cmath>

namespace kernelcam {

// Holds a colour times its weight, and that weight.
struct alignas(16) WeightedColour {
    float parts[4];
};

// A strong blur has no fine detail, so it is made on a coarse grid and then enlarged.
template <PassRunner Runner> class BackdropPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Size size = job.size;
        const double sigma = job.settings.number(backdropStrength) / 100 * size.height;
        const int cell = greater(static_cast<int>(std::ceil(sigma / 2)), 1);
        const Size grid{divideRoundingUp(size.width, cell), divideRoundingUp(size.height, cell)};
        cells_.resize(2 * sizeof(WeightedColour) * grid.width * grid.height);
        auto* cells = cells_.template as<WeightedColour>();
        WeightedColour* spare = cells + grid.width * grid.height;
        gather(job, cell, grid, cells);
        blur(runner, grid, sigma / cell, {1, 0}, cells, spare);
        blur(runner, grid, sigma / cell, {0, 1}, spare, cells);

        const float perPixel = 1 / static_cast<float>(cell);
        const Plane widened = widened_.plane({size.width, grid.height}, PixelFormat::Bgr);
        runner.paint({size.width, grid.height}, {widened}, [=] KERNELCAM_SHARED(int x, int y) {
            const auto across = Between::at((static_cast<float>(x) + 0.5F) * perPixel - 0.5F, grid.width);
            const auto channel = [&](int part) {
                return roundToByte(
                    across.blend([&](int column) { return cells[y * grid.width + column].parts[part]; }));
            };
            return Colour{channel(0), channel(1), channel(2)};
        });
        runner.paint({3 * size.width, size.height}, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const auto down = Between::at((static_cast<float>(y) + 0.5F) * perPixel - 0.5F, grid.height);
            const auto share = static_cast<std::uint8_t>(255.9F * down.share);
            return static_cast<std::uint8_t>(
                static_cast<std::uint16_t>(widened.row(down.first)[x] * (256 - share) +
                                           widened.row(down.second)[x] * share + 128) >>
                8);
        });
    }

    // A mask's edge is never exact, so a cell counts for little if the mask is white anywhere near it.
    static void gather(const Job& job, int cell, Size grid, WeightedColour* cells)
    {
        const Plane input = job.input();
        const Plane mask = job.input(1);
        const Size size = job.size;
        const float perLevel = job.settings.text(backdropMask).empty() ? 0 : 1 / 255.0F;
        Runner(job).forEach(grid, [=] KERNELCAM_SHARED(int x, int y) {
            const auto at = [cell](int index, int eighths, int length) {
                return clamped(index * cell + (eighths * cell >> 3), 0, length - 1);
            };
            int sums[3] = {};
            int front = 0;
            KERNELCAM_UNROLL
            for (int i = 0; i < 16; ++i) {
                const Point sample{at(x, 1 + i % 4 * 2, size.width), at(y, 1 + i / 4 * 2, size.height)};
                const Colour& colour = input.rowOf<Colour>(sample.y)[sample.x];
                sums[0] += colour.b, sums[1] += colour.g, sums[2] += colour.r;
                front = greater<int>(front, mask.row(sample.y)[sample.x]);
                if (i < 9)
                    front = greater<int>(front, mask.row(at(y, i / 3 * 10 - 6,
                                                            size.height))[at(x, i % 3 * 10 - 6, size.width)]);
            }
            const float clear = 1 - static_cast<float>(front) * perLevel;
            const float weight = clear * clear * clear * clear + 1e-6F;
            const auto part = [&](int channel) { return static_cast<float>(sums[channel]) * weight / 16; };
            cells[y * grid.width + x] = {{part(0), part(1), part(2), weight}};
        });
    }

    // The pass downwards comes last, and divides by the weights.
    static void blur(const Runner& runner, Size grid, double sigma, Point way, const WeightedColour* from,
                     WeightedColour* to)
    {
        constexpr int radius = 6;
        std::array<float, radius + 1> taps{};
        for (int distance = 0; distance <= radius; ++distance)
            taps[distance] = static_cast<float>(std::exp(-distance * distance / (2 * sigma * sigma)));
        runner.forEach(grid, [=] KERNELCAM_SHARED(int x, int y) {
            WeightedColour sum{};
            KERNELCAM_UNROLL
            for (int step = -radius; step <= radius; ++step) {
                const WeightedColour near = from[clamped(y + step * way.y, 0, grid.height - 1) * grid.width +
                                                 clamped(x + step * way.x, 0, grid.width - 1)];
                for (int part = 0; part < 4; ++part)
                    sum.parts[part] += taps[greater(step, -step)] * near.parts[part];
            }
            const float scale = way.y == 0 ? 1 : 1 / sum.parts[3];
            for (float& part : sum.parts)
                part *= scale;
            to[y * grid.width + x] = sum;
        });
    }

private:
    typename Runner::Buffer cells_;
    typename Runner::Buffer widened_;
};

KERNELCAM_GPU_PASS(BackdropPass)

} // namespace kernelcam
