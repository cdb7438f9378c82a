#pragma once

#include "core/runner.h"

namespace kernelcam {

struct PickedChannel {
    Plane colours;
    int channel;

    KERNELCAM_HOST_DEVICE std::uint8_t operator()(int x, int y) const
    {
        return colours.row(y)[3 * x + channel];
    }
};

struct JoinedChannels {
    std::array<Plane, 3> channels;

    KERNELCAM_HOST_DEVICE Colour operator()(int x, int y) const
    {
        return {channels[0].row(y)[x], channels[1].row(y)[x], channels[2].row(y)[x]};
    }
};

// Lets a pass that is written for grey keep the channels of a colour input, by filtering each of them apart.
template <PassRunner Runner> class ChannelSplitter {
public:
    // Fills the job's output by calling `filter(plane, target)`, once for grey and three times for colour.
    template <typename FilterGrey> void forEachChannel(const Job& job, FilterGrey filter)
    {
        if (!job.inputIsColour()) {
            filter(job.input(), job.output());
            return;
        }
        const Runner runner(job);
        const Plane picked = picked_.plane(job.size, PixelFormat::Grey);
        JoinedChannels joined{};
        for (int channel = 0; channel < 3; ++channel) {
            joined.channels[channel] = filtered_[channel].plane(job.size, PixelFormat::Grey);
            runner.paint(job.size, {picked}, PickedChannel{job.input(), channel});
            filter(picked, Target{joined.channels[channel]});
        }
        runner.paint(job.size, job.output(), joined);
    }

private:
    typename Runner::Buffer picked_;
    std::array<typename Runner::Buffer, 3> filtered_;
};

} // namespace kernelcam
