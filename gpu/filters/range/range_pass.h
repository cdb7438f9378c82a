#pragma once

#include "filters/masks/bit_mask.h"
#include "filters/masks/masks.h"
#include "filters/range/range.h"

namespace kernelcam {

// Each engine supplies selectColours(runner, colours, bounds, mask), which reads each byte only once.
template <PassRunner Runner> class RangePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Plane packed = job.output(packedMaskView).work;
        const BitMask mask = packed ? BitMask::of(packed, job.size) : BitMask::in(bits_, job.size);
        selectColours(runner, job.input(), ColourBounds::from(job.settings), mask);
        if (const Target picture = job.output(rangeView))
            unpackBits(runner, mask, picture);
    }

private:
    typename Runner::Buffer bits_;
};

} // namespace kernelcam
