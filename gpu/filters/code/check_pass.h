#pragma once

#include "core/runner.h"
#include "filters/code/code.h"

namespace kernelcam {

// Gives the largest difference among a pixel's channels. A grey picture counts as the same in all three.
struct PixelDifference {
    Plane one;
    Plane other;
    int oneIsColour;
    int otherIsColour;
    // A kernel's picture may have a size of its own, and is then stretched over the other.
    Size oneSize;
    Size size;

    KERNELCAM_HOST_DEVICE int operator()(int x, int y) const
    {
        const Point at = oneSize.width == size.width && oneSize.height == size.height
                             ? Point{x, y}
                             : Point{x * oneSize.width / size.width, y * oneSize.height / size.height};
        int largest = 0;
        for (int channel = 0; channel < 3; ++channel) {
            const int difference = one.row(at.y)[at.x + oneIsColour * (2 * at.x + channel)] -
                                   other.row(y)[x + otherIsColour * (2 * x + channel)];
            largest = greater(largest, greater(difference, -difference));
        }
        return largest;
    }
};

template <PassRunner Runner> class CodeCheckPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const PixelDifference difference{job.input(),
                                         job.input(1),
                                         job.inputIsColour() ? 1 : 0,
                                         job.inputs[1].layout.format == PixelFormat::Bgr ? 1 : 0,
                                         job.inputs[0].layout.size(),
                                         job.size};
        counts_.resize(sizeof(LevelCounts));
        runner.countLevels(job.size, counts_.template as<LevelCounts>(),
                           [=] KERNELCAM_SHARED(int x, int y) { return std::array{difference(x, y)}; });
        runner.paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const int level = difference(x, y);
            return static_cast<std::uint8_t>(level == 0 ? 0 : lesser(80 + 4 * level, 255));
        });
    }

    void report(const Job& job, Report& report) override
    {
        const LevelCounts counts = Runner(job).read(counts_.template as<LevelCounts>());
        report.readings.insert(report.readings.begin(),
                               {&differingPixels, 1.0 * job.size.width * job.size.height - counts[0]});
        for (int level = levelCount - 1; level > 0; --level) {
            if (counts[level] > 0) {
                report.readings.insert(report.readings.begin() + 1, {&largestDifference, 1.0 * level});
                return;
            }
        }
    }

private:
    typename Runner::Buffer counts_;
};

KERNELCAM_GPU_PASS(CodeCheckPass)

} // namespace kernelcam
