#include "pipeline/continuity.h"

#include <algorithm>

namespace kernelcam {

TrackedFrame ContinuityTracker::next(const Frame& frame, bool restarts)
{
    Continuity continuity = continuityOf(frame);
    // Jumping to a frame at which a take's filters restarted also restarts them now, so the take replays
    // exactly from there.
    const bool isReplayed =
        frame.recorded &&
        (continuity == Continuity::Next ||
         (frame.arrival == Arrival::Sought && frame.recorded->continuity == Continuity::Fresh));
    if (isReplayed)
        continuity = frame.recorded->continuity;
    if (!current_ || current_->image.layout.size() != frame.image.layout.size())
        continuity = Continuity::Fresh;

    if (!isReplayed || continuity != Continuity::Repeat)
        notePrevious(frame, continuity);
    const bool hasJumped = frame.arrival == Arrival::Start || frame.arrival == Arrival::Sought;
    newestTime_ = hasJumped ? frame.time : std::max(newestTime_, frame.time);
    current_ = frame;

    if (restarts || continuity == Continuity::Fresh)
        return {frame, std::nullopt, Continuity::Fresh, true, isReplayed};
    return {frame, previous_, continuity, true, isReplayed};
}

std::optional<TrackedFrame> ContinuityTracker::repeat(bool restarts) const
{
    if (!current_)
        return std::nullopt;
    if (restarts)
        return TrackedFrame{*current_, std::nullopt, Continuity::Fresh, false, false};
    return TrackedFrame{*current_, previous_, Continuity::Repeat, false, false};
}

void ContinuityTracker::overtake(const Frame& dropped, Frame& newer)
{
    if (dropped.arrival == Arrival::Start) {
        newer.arrival = Arrival::Start;
    } else if (dropped.arrival == Arrival::Sought && newer.arrival == Arrival::Onward) {
        Frame previous = dropped;
        previous.previous.reset();
        newer.arrival = Arrival::Sought;
        newer.previous = std::make_shared<Frame>(std::move(previous));
    }
}

Continuity ContinuityTracker::continuityOf(const Frame& frame) const
{
    if (frame.arrival == Arrival::Start)
        return Continuity::Fresh;
    const bool isUnseen =
        frame.arrival == Arrival::Onward && (frame.source->endless || frame.time > newestTime_);
    return isUnseen ? Continuity::Next : Continuity::Repeat;
}

void ContinuityTracker::notePrevious(const Frame& frame, Continuity continuity)
{
    const bool followsCurrent = frame.arrival == Arrival::Onward && current_ && current_->time < frame.time;
    if (continuity == Continuity::LeadIn)
        previous_ = frame;
    else if (frame.previous)
        previous_ = *frame.previous;
    else if (continuity != Continuity::Fresh && followsCurrent)
        previous_ = current_;
    else
        previous_.reset();
    if (previous_)
        previous_->previous.reset();
}

} // namespace kernelcam
