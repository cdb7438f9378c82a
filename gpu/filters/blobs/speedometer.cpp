#include "filters/blobs/speedometer.h"

#include <utility>

namespace kernelcam {

constexpr double unevenClock = 0.05;

double Speedometer::lengthOfStep(Offset to, double leg)
{
    const double before = (last_ - anchor_).length();
    const double furthest = (tip_ - anchor_).length();
    double now = (to - anchor_).length();
    if (now >= furthest) {
        tip_ = to;
    } else if (furthest - now > leg / 4) {
        now = furthest + (to - tip_).length();
        anchor_ = std::exchange(tip_, to);
    }
    if ((to - anchor_).length() > leg)
        anchor_ = tip_ = to;
    return now - before;
}

// A thing that bounces between two frames has gone further than the line between its two places.
double Speedometer::cornerCut(Offset step, double seconds)
{
    if (seconds <= 0)
        return 0;
    const Offset before = std::exchange(lastVelocity_, step * (1 / seconds));
    const double change = (lastVelocity_ - before).length();
    const double expected = before.length() * seconds;
    // An uneven clock changes the speed that is read, but not the direction.
    const bool isTrusted =
        unevenness_ <= unevenClock || before.dot(step) < 0.9 * before.length() * step.length();
    const bool hasBounced = isTrusted && steps_ > 3 && expected > 3 && step.length() > 0 &&
                            change > 0.3 * before.length() && change > 3 * usualChange_;
    usualChange_ = steps_ > 2 ? (usualChange_ + change) / 2 : change;
    return hasBounced ? greater(expected - step.length(), 0.0) : 0;
}

void Speedometer::advance(Offset to, double seconds, double smoothing, double size)
{
    ++steps_;
    const Offset step = to - last_;
    const bool isUneven = seconds <= 0 || (steps_ > 1 && std::abs(seconds - lastSeconds_) > 0.01 * seconds);
    unevenness_ = 0.9 * unevenness_ + (isUneven ? 0.1 : 0);
    lastSeconds_ = seconds;

    // A single interval of an uneven clock is not to be trusted, so several are taken together.
    const double byClock = unevenness_ > unevenClock ? 0.8 : 0;
    const double kept = greater(smoothing > 0 ? std::exp(-seconds / smoothing) : 0.0, byClock);
    distance_ = kept * distance_ + lengthOfStep(to, smoothing > 0 ? greater(1.0, 0.4 * size) : 0.5) +
                cornerCut(step, seconds);
    seconds_ = kept * seconds_ + seconds;
    heading_ = heading_ * lesser(kept, 0.5) + step;
    last_ = to;
}

} // namespace kernelcam
