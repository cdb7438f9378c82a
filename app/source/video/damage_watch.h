#pragma once

#include "source/source.h"

namespace kernelcam {

// Counts what damage has cost a video, and reports it once. A gap between two frames may be intended, so it
// counts as missing frames only once there has been some other sign of damage.
class DamageWatch {
public:
    DamageWatch(std::string quotedName, LossReporter lose)
        : name_(std::move(quotedName)), lose_(std::move(lose))
    {
    }

    // Call this when the container has skipped something, or has marked a packet as damaged.
    void suspect() { isSuspect_ = true; }

    // `isConcealed` is whether the decoder has had trouble since the last frame.
    void noteFrame(double time, double gap, double period, bool isConcealed);
    void noteEnd(double time, double secondsMissing, double period, bool isCutOff, bool hasSkippedData);

private:
    std::string message(double time);

    std::string name_;
    LossReporter lose_;
    bool isSuspect_ = false;
    bool hasSaid_ = false;
    bool hasEnded_ = false;
};

} // namespace kernelcam
