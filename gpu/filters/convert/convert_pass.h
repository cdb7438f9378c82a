#pragma once

#include "core/colour.h"
#include "core/runner.h"
#include "filters/convert/convert.h"

namespace kernelcam {

struct GreyOfColour {
    Plane colours;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        const Colour& colour = colours.rowOf<Colour>(y)[x];
        return static_cast<std::uint8_t>(greyOf({colour.b, colour.g, colour.r}));
    }
};

struct ColourOfGrey {
    Plane levels;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        const std::uint8_t level = levels.row(y)[x];
        return {level, level, level};
    }
};

template <PassRunner Runner> class ToGreyPass final : public Pass {
public:
    void run(const Job& job) override
    {
        Runner(job).paint(job.size, job.output(), GreyOfColour{job.input()});
    }
};

template <PassRunner Runner> class ToColourPass final : public Pass {
public:
    void run(const Job& job) override
    {
        Runner(job).paint(job.size, job.output(), ColourOfGrey{job.input()});
    }
};

} // namespace kernelcam
