#pragma once

#include "core/pass.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace kernelcam {

// Keeps what a pass knew before and after each recent frame. A frame that is filtered again, or stepped back
// to, starts from the state that it first started from, and so gets the same ids and counts.
template <typename State> class StateHistory {
public:
    using Shared = std::shared_ptr<const State>;

    // Returns the state that this frame follows. At a start, or after a jump in time, `restart` makes one. It
    // is given the state of the last frame before the jump, or null.
    template <typename Restart> Shared begin(const Job& job, Restart restart)
    {
        constexpr double longestStepSeconds = 0.5;
        const bool isRepeat = job.continuity != Continuity::Next;
        // A coarse clock may give several frames one time, so only a time that has gone back replaces any.
        const bool hasGoneBack = !isRepeat && !frames_.empty() && frames_.back().time > job.time;
        while (!frames_.empty() &&
               (job.continuity == Continuity::Fresh || (hasGoneBack && frames_.back().time >= job.time))) {
            weight_ -= frames_.back().weight;
            frames_.pop_back();
        }
        auto later = std::ranges::upper_bound(frames_, job.time, {}, &Frame::time);
        const Frame* last = later == frames_.begin() ? nullptr : &later[-1];
        if (!isRepeat || last == nullptr || last->time != job.time) {
            const bool follows =
                last != nullptr && (!isRepeat || job.time - last->time <= longestStepSeconds);
            Shared before =
                follows ? last->after
                        : std::make_shared<State>(restart(last != nullptr ? last->after.get() : nullptr));
            later = frames_.insert(later, {job.time, before, before, 0}) + 1;
        }
        current_ = later - frames_.begin() - 1;
        return frames_[current_].before;
    }

    // `weight` counts the things in the state, and limits how many frames are kept.
    void end(State after, std::size_t weight)
    {
        constexpr std::size_t mostWeight = 60000;
        constexpr std::size_t weightOfAFrame = 10;
        Frame& frame = frames_[current_];
        weight_ += weight + weightOfAFrame - frame.weight;
        frame.weight = weight + weightOfAFrame;
        frame.after = std::make_shared<State>(std::move(after));
        for (; current_ > 0 && weight_ > mostWeight; --current_) {
            weight_ -= frames_.front().weight;
            frames_.pop_front();
        }
    }

private:
    struct Frame {
        double time;
        Shared before;
        Shared after;
        std::size_t weight;
    };

    std::deque<Frame> frames_;
    std::size_t current_ = 0;
    std::size_t weight_ = 0;
};

} // namespace kernelcam
