#pragma once

#include "filters/canny/ridges.h"
#include "filters/masks/components.h"

namespace kernelcam {

template <PassRunner Runner> class CannyPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Size size = job.size;
        const Plane slopes = slopes_.plane({2 * size.width, size.height}, PixelFormat::Grey);
        const Plane ridges = ridges_.plane(size, PixelFormat::Grey);
        runner.paint(size, {slopes}, Slopes{job.input(), size, {}});
        runner.paint(size, {ridges}, Ridges{slopes, size, Ridge::from(job.settings)});

        const auto edges = BitMask::in(edges_, size);
        const auto strong = BitMask::in(strong_, size);
        packBits(runner, ridges, 0, edges);
        packBits(runner, ridges, 7, strong);
        const Components chains = labeller_.label(runner, edges, true);
        markSeeded(runner, chains, WordsOf{strong});
        flipComponents(runner, chains, IsUnmarked{chains.marks});
        unpackBits(runner, edges, job.output());
    }

private:
    typename Runner::Buffer slopes_;
    typename Runner::Buffer ridges_;
    typename Runner::Buffer edges_;
    typename Runner::Buffer strong_;
    Labeller<Runner> labeller_;
};

KERNELCAM_GPU_PASS(CannyPass)

} // namespace kernelcam
