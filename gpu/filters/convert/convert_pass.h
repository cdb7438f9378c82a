#pragma once

#include "core/colour.h"
#include "core/runner.h"
#include "filters/convert/convert.h"

namespace kernelcam {

template <PassRunner Runner> class ToGreyPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane input = job.input();
        Runner(job).paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const Colour& colour = input.rowOf<Colour>(y)[x];
            return static_cast<std::uint8_t>(greyOf({colour.b, colour.g, colour.r}));
        });
    }
};

template <PassRunner Runner> class ToColourPass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane input = job.input();
        Runner(job).paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const std::uint8_t level = input.row(y)[x];
            return Colour{level, level, level};
        });
    }
};

} // namespace kernelcam
