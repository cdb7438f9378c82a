#pragma once

#include "core/runner.h"
#include "filters/swap/swap.h"

namespace kernelcam {

struct Swapped {
    KERNELCAM_HOST_DEVICE Colour operator()(const Colour& colour) const
    {
        return {colour.r, colour.g, colour.b};
    }
};

// A CPU is slow to separate the channels. It is quicker to choose each byte from its neighbours.
struct SwappedByte {
    static constexpr int radius = 2;

    Plane input;

    std::uint8_t operator()(int x, int y) const { return input.row(y)[x + 2 - 2 * (x % 3)]; }

    std::uint8_t inner(int x, int y) const
    {
        static constexpr auto channels = [] {
            std::array<std::uint8_t, 3 * maxFrameSide> each{};
            for (std::size_t i = 0; i < each.size(); ++i)
                each[i] = i % 3;
            return each;
        }();
        const std::uint8_t* own = input.row(y) + x;
        const std::uint8_t before = own[-2];
        const std::uint8_t same = own[0];
        const std::uint8_t after = own[2];
        return channels[x] == 0 ? after : channels[x] == 1 ? same : before;
    }
};

template <PassRunner Runner> class SwapPass final : public Pass {
public:
    void run(const Job& job) override
    {
        if constexpr (Runner::isGpu)
            Runner(job).map(job.size, job.output(), Swapped(), ColourPlane{job.input()});
        else
            Runner(job).paint({3 * job.size.width, job.size.height}, job.output(), SwappedByte{job.input()});
    }
};

KERNELCAM_GPU_PASS(SwapPass)

} // namespace kernelcam
