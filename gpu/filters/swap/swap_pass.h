#pragma once

#include "core/runner.h"
#include "filters/swap/swap.h"

namespace kernelcam {

// The CPU has its own pass in swap_rows.cpp, because a compiler is slow to separate three channels.
template <PassRunner Runner> class SwapPass final : public Pass {
public:
    void run(const Job& job) override
    {
        Runner(job).map(
            job.size, job.output(),
            [] KERNELCAM_SHARED(const Colour& colour) { return Colour{colour.r, colour.g, colour.b}; },
            ColourPlane{job.input()});
    }
};

KERNELCAM_GPU_PASS(SwapPass)

} // namespace kernelcam
