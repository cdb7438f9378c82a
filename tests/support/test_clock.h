#pragma once

#include "base/clock.h"

#include <functional>
#include <mutex>
#include <optional>

namespace kernelcam::test {

// This clock runs like the computer's until it is stopped, and a test can move it forwards at any time.
// Threads: any.
class TestClock final : public Clock {
public:
    TimePoint now() const override;

    void stop();
    void advance(double seconds);

    // Stops the clock, which then moves on by this much each time that it is read.
    void setTick(double seconds);

    // Waits until some thread waits for this clock, and then jumps to that thread's deadline.
    // Returns the length of the jump, in seconds.
    double skipNextWait();

    // Moves the clock on quickly until the condition holds. Returns false if it never does.
    bool hurryUntil(const std::function<bool()>& condition);

private:
    TimePoint wakeUpFor(TimePoint deadline) const override;

    mutable std::mutex mutex_;
    std::optional<TimePoint> stoppedAt_;
    SteadyClock::duration tick_{};
    mutable SteadyClock::duration lead_{};
    mutable TimePoint awaited_ = TimePoint::max();
};

} // namespace kernelcam::test
