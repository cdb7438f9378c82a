#pragma once

#include "filters/ingest/ingest.h"
#include "filters/swap/swap.h"

namespace kernelcam {

template <typename Runner> class SwapPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane source = job.input(sourceView);
        Runner(job).paint(job.size, job.output(swapView), [=] KERNELCAM_SHARED(int x, int y) {
            const Colour& colour = source.rowOf<Colour>(y)[x];
            return Colour{colour.r, colour.g, colour.b};
        });
    }
};

} // namespace kernelcam
