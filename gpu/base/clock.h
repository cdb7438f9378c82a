#pragma once

#include <chrono>
#include <memory>

namespace kernelcam {

// This is the computer's own clock, for measuring how long some work takes.
using SteadyClock = std::chrono::steady_clock;
using TimePoint = SteadyClock::time_point;

inline double millisecondsBetween(TimePoint start, TimePoint end)
{
    return std::chrono::duration<double, std::milli>(end - start).count();
}

inline double millisecondsSince(TimePoint start)
{
    return millisecondsBetween(start, SteadyClock::now());
}

// Tells the time to whatever behaves differently as time passes, such as playback, recording and undo.
// This class follows the computer's clock. Tests derive one that they can stop and move.
// Threads: any.
class Clock {
public:
    Clock() = default;
    Clock(const Clock&) = delete;
    Clock& operator=(const Clock&) = delete;
    virtual ~Clock() = default;

    virtual TimePoint now() const { return SteadyClock::now(); }
    double millisecondsSince(TimePoint start) const { return millisecondsBetween(start, now()); }

    // Waits on a std::condition_variable_any until `isDone()`, a stop request, or a deadline on this clock.
    // Returns the last answer of `isDone()`.
    bool waitUntil(TimePoint deadline, auto& changed, auto& lock, const auto& stop, auto isDone) const
    {
        while (!isDone() && !stop.stop_requested() && now() < deadline)
            changed.wait_until(lock, stop, wakeUpFor(deadline), isDone);
        return isDone();
    }

private:
    // Returns the time, by the computer's clock, at which a thread that waits for this deadline should check
    // the time again.
    virtual TimePoint wakeUpFor(TimePoint deadline) const { return deadline; }
};

// It is shared, because a capture thread can outlive the pipeline that started it.
using SharedClock = std::shared_ptr<const Clock>;

inline SharedClock realClock()
{
    return std::make_shared<Clock>();
}

} // namespace kernelcam
