#pragma once

#include "core/runner.h"
#include "filters/composite/composite.h"

#include <cmath>

namespace kernelcam {

template <PassRunner Runner> class CompositePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Plane input = job.input();
        const Plane mask = job.input(1);
        const Plane background = job.input(2);
        Runner(job).paint(job.size, job.output(), [=] KERNELCAM_SHARED(int x, int y) {
            const std::uint8_t share = mask.row(y)[x];
            // This divides by 255 and rounds, all within 16 bits.
            const auto mix = [share](std::uint8_t front, std::uint8_t back) {
                const auto sum = static_cast<std::uint16_t>(front * share + back * (255 - share) + 128);
                return static_cast<std::uint8_t>(static_cast<std::uint16_t>(sum + (sum >> 8)) >> 8);
            };
            const Colour& front = input.rowOf<Colour>(y)[x];
            const Colour& back = background.rowOf<Colour>(y)[x];
            return Colour{mix(front.b, back.b), mix(front.g, back.g), mix(front.r, back.r)};
        });
    }
};

KERNELCAM_GPU_PASS(CompositePass)

} // namespace kernelcam
