#pragma once

#include "core/colour.h"
#include "core/runner.h"
#include "filters/histogram/histogram.h"

namespace kernelcam {

using OneLevel = std::array<int, 1>;

template <PassRunner Runner>
void countBytes(const Runner& runner, Size size, Plane plane, LevelCounts* counts)
{
    runner.countLevels(size, counts,
                       [=] KERNELCAM_SHARED(int x, int y) { return OneLevel{plane.row(y)[x]}; });
}

template <PassRunner Runner> class HistogramPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane plane = job.input();
        counts_.resize(sizeof(LevelCounts));
        auto* counts = counts_.template as<LevelCounts>();
        if (!job.inputIsColour()) {
            countBytes(Runner(job), job.size, plane, counts);
            return;
        }
        Runner(job).countLevels(job.size, counts, [=] KERNELCAM_SHARED(int x, int y) {
            const Colour colour = plane.rowOf<Colour>(y)[x];
            return OneLevel{greyOf({colour.b, colour.g, colour.r})};
        });
    }

    void report(const Job& job, Report& report) override
    {
        Histogram histogram{Runner(job).read(counts_.template as<LevelCounts>()), levelCount, 0, 0};
        for (int level = 0; level < levelCount; ++level) {
            if (histogram.counts[level] == 0)
                continue;
            histogram.min = lesser(histogram.min, level);
            histogram.max = level;
            histogram.mean += 1.0 * level * histogram.counts[level];
        }
        histogram.mean /= job.size.width * job.size.height;
        report.histogram = histogram;
    }

private:
    typename Runner::Buffer counts_;
};

KERNELCAM_GPU_PASS(HistogramPass)

} // namespace kernelcam
