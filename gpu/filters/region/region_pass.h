#pragma once

#include "filters/masks/bit_mask.h"
#include "filters/region/region.h"
#include "params/shapes.h"

#include <algorithm>
#include <utility>

namespace kernelcam {

template <PassRunner Runner> class RegionPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Plane kept = kept_.plane(job.size, PixelFormat::Grey);
        // The polygons seldom change, so they are filled on the host, and only when they do.
        if (const std::pair wanted(job.settings, job.size); std::exchange(madeFor_, wanted) != wanted) {
            const auto mask = BitMask::in(bits_, job.size);
            runner.copy(mask.words, keptPixels(job.settings, job.size).data(), mask.byteCount());
            unpackBits(runner, mask, {kept});
        }

        const Plane input = job.input();
        if (job.inputIsColour()) {
            runner.paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
                const Colour& colour = input.rowOf<Colour>(y)[x];
                const std::uint8_t mask = kept.row(y)[x];
                const auto masked = [mask](std::uint8_t level) {
                    return static_cast<std::uint8_t>(level & mask);
                };
                return Colour{masked(colour.b), masked(colour.g), masked(colour.r)};
            });
        } else {
            runner.paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
                return static_cast<std::uint8_t>(input.row(y)[x] & kept.row(y)[x]);
            });
        }
    }

    void report(const Job& job, Report& report) override
    {
        const std::vector<Polygon> polygons = parsePolygons(job.settings.text(regionPolygons));
        if (std::any_of(polygons.begin(), polygons.end(), crossesItself))
            report.notes.emplace_back(
                "A polygon of a region crosses itself, so what it goes round twice is outside it.");
    }

private:
    std::pair<Settings, Size> madeFor_;
    typename Runner::Buffer bits_;
    typename Runner::Buffer kept_;
};

KERNELCAM_GPU_PASS(RegionPass)

} // namespace kernelcam
