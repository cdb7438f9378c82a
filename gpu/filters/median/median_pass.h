#pragma once

#include "core/stencil.h"
#include "filters/convert/channels.h"
#include "filters/median/median.h"

namespace kernelcam {

// Finds the median bit by bit, from the highest, which needs no sorting and no branch.
template <int Radius> struct Median {
    static constexpr int radius = Radius;

    template <typename Pixel> KERNELCAM_HOST_DEVICE std::uint8_t operator()(Pixel pixel) const
    {
        constexpr int side = 2 * radius + 1;
        std::uint8_t levels[side * side];
        KERNELCAM_UNROLL
        for (int i = 0; i < side * side; ++i)
            levels[i] = pixel(i % side - radius, i / side - radius);

        std::uint8_t median = 0;
        KERNELCAM_UNROLL
        for (int bit = 7; bit >= 0; --bit) {
            const auto guess = static_cast<std::uint8_t>(median | 1 << bit);
            std::uint8_t darker = 0;
            KERNELCAM_UNROLL
            for (const std::uint8_t level : levels)
                darker += level < guess ? 1 : 0;
            median = darker <= side * side / 2 ? guess : median;
        }
        return median;
    }
};

template <int Radius> using MedianStencil = Stencil<Median<Radius>, Border::Replicate>;

template <PassRunner Runner> class MedianPass final : public Pass {
public:
    void run(const Job& job) override
    {
        channels_.forEachChannel(job, [&](Plane grey, const Target& output) {
            if (job.settings.whole(medianRadius) == 1)
                Runner(job).paint(job.size, output, MedianStencil<1>{grey, job.size, {}});
            else
                Runner(job).paint(job.size, output, MedianStencil<2>{grey, job.size, {}});
        });
    }

private:
    ChannelSplitter<Runner> channels_;
};

KERNELCAM_GPU_PASS(MedianPass)

} // namespace kernelcam
