#include "source/video/timeline.h"

#include <algorithm>

namespace kernelcam {
namespace {

constexpr double longestGap = 10;

} // namespace

double Timeline::placePicture(std::optional<double> stated, double duration)
{
    if (!origin_) {
        origin_ = stated.value_or(0);
        isAsStated_ = stated.has_value();
    }
    double time = last_ ? last_->end : 0;
    if (stated) {
        const double corrected = *stated - *origin_ + parts_.back().correction;
        const bool leaps = mayLeap_ && corrected > time + longestGap;
        if (last_ && (corrected <= last_->start || leaps)) {
            const Part part{*stated, parts_.back().correction + time - corrected,
                            leaps || corrected < last_->start - 1.5 * duration};
            // A stream whose every time is wrong must not fill the memory with them.
            if (!part.isJump && !parts_.back().isJump && parts_.size() > 1)
                parts_.pop_back();
            parts_.push_back(part);
            isAsStated_ = false;
        } else {
            time = corrected;
        }
    }
    last_ = {time, time + duration};
    return time;
}

std::optional<Timeline::Follower> Timeline::placeOther(Follower track, double stated) const
{
    constexpr double jitter = 0.05;
    constexpr double patienceSeconds = 2;
    if (track.lastStated &&
        (stated < *track.lastStated - jitter || (mayLeap_ && stated > *track.lastStated + longestGap))) {
        // If the picture goes on for long without such a jump, then only this track had one.
        const auto jump = std::find_if(parts_.begin() + static_cast<std::ptrdiff_t>(track.part) + 1,
                                       parts_.end(), [](const Part& part) { return part.isJump; });
        if (jump != parts_.end())
            track.part = jump - parts_.begin();
        else if (pictureEnd().value_or(0) < track.lastTime + patienceSeconds)
            return std::nullopt;
    }
    while (track.part + 1 < parts_.size() && !parts_[track.part + 1].isJump &&
           parts_[track.part + 1].from <= stated)
        ++track.part;
    track.lastStated = stated;
    track.lastTime = stated - origin() + parts_[track.part].correction;
    return track;
}

void Timeline::forgetPosition()
{
    parts_.resize(1);
    last_.reset();
}

} // namespace kernelcam
