#include "support/test_clock.h"

#include "support/sandbox.h"

namespace kernelcam::test {
namespace {

SteadyClock::duration durationOf(double seconds)
{
    return std::chrono::ceil<SteadyClock::duration>(std::chrono::duration<double>(seconds));
}

} // namespace

TimePoint TestClock::now() const
{
    const std::scoped_lock lock(mutex_);
    lead_ += tick_;
    return stoppedAt_.value_or(SteadyClock::now()) + lead_;
}

void TestClock::stop()
{
    const std::scoped_lock lock(mutex_);
    stoppedAt_ = stoppedAt_.value_or(SteadyClock::now());
}

void TestClock::advance(double seconds)
{
    const std::scoped_lock lock(mutex_);
    lead_ += durationOf(seconds);
}

void TestClock::setTick(double seconds)
{
    stop();
    const std::scoped_lock lock(mutex_);
    tick_ = durationOf(seconds);
}

double TestClock::skipNextWait()
{
    double seconds = 0;
    EXPECT_TRUE(eventually([&] {
        const TimePoint present = now();
        const std::scoped_lock lock(mutex_);
        const TimePoint deadline = std::exchange(awaited_, TimePoint::max());
        seconds = deadline == TimePoint::max() ? 0 : millisecondsBetween(present, deadline) / 1000;
        return seconds > 0;
    })) << "Nothing waits for the clock.";
    advance(seconds);
    return seconds;
}

bool TestClock::hurryUntil(const std::function<bool()>& condition)
{
    return eventually([&] {
        advance(0.02);
        return condition();
    });
}

// The clock may be moved at any moment, so a thread that waits for it looks again very soon.
TimePoint TestClock::wakeUpFor(TimePoint deadline) const
{
    if (deadline == TimePoint::max())
        return deadline;
    const std::scoped_lock lock(mutex_);
    awaited_ = std::min(awaited_, deadline);
    const TimePoint soon = SteadyClock::now() + std::chrono::milliseconds(2);
    return stoppedAt_ ? soon : std::min(soon, deadline - lead_);
}

} // namespace kernelcam::test
