#pragma once

#include "core/runner.h"
#include "filters/swap/swap.h"

namespace kernelcam {

template <PassRunner Runner> class SwapPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane source = job.input();
        Runner(job).paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const Colour& colour = source.rowOf<Colour>(y)[x];
            return Colour{colour.r, colour.g, colour.b};
        });
    }
};

KERNELCAM_GPU_PASS(SwapPass)

} // namespace kernelcam
