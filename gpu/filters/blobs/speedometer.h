#pragma once

#include "filters/blobs/sighting.h"

namespace kernelcam {

// Measures a speed as the length of a path over its time. An average of velocities would cancel when they
// turn, and an average of their lengths would count noise as motion. So the path is measured in straight legs
// that are longer than the noise.
class Speedometer {
public:
    explicit Speedometer(Offset start = {}) : last_(start), anchor_(start), tip_(start) {}

    // `size` is the thing's own, in pixels, which says how much its centre may wobble.
    void advance(Offset to, double seconds, double smoothing, double size);

    double speed() const { return seconds_ > 0 ? greater(distance_ / seconds_, 0.0) : 0; }
    Offset velocity() const
    {
        return heading_.length() > 0 ? heading_ * (speed() / heading_.length()) : Offset();
    }

private:
    double lengthOfStep(Offset to, double leg);
    double cornerCut(Offset step, double seconds);

    Offset last_;
    Offset anchor_; // The current leg starts here,
    Offset tip_;    // and has got this far.
    Offset heading_{};
    Offset lastVelocity_{};
    double usualChange_ = 0; // The velocity changes by this much from one frame to the next.
    double lastSeconds_ = 0;
    double unevenness_ = 0;
    double distance_ = 0; // These two fade alike.
    double seconds_ = 0;
    int steps_ = 0;
};

} // namespace kernelcam
