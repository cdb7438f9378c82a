#pragma once

#include "base/clock.h"
#include <optional>
#include <utility>

namespace kernelcam {

// Tells the time within a live recording, in seconds. It starts at the first frame, and stands still during a
// pause.
class RecordingClock {
public:
    explicit RecordingClock(SharedClock clock) : clock_(std::move(clock)) {}

    void startAt(TimePoint moment) { origin_ = moment; }
    void pause() { pausedAt_ = clock_->now(); }

    void resume()
    {
        if (const std::optional<TimePoint> since = std::exchange(pausedAt_, std::nullopt))
            origin_ += clock_->now() - *since;
    }

    double timeAt(TimePoint moment) const { return millisecondsBetween(origin_, moment) / 1000; }
    double now() const { return timeAt(pausedAt_ ? *pausedAt_ : clock_->now()); }

private:
    SharedClock clock_;
    TimePoint origin_; // Each pause moves it on.
    std::optional<TimePoint> pausedAt_;
};

} // namespace kernelcam
