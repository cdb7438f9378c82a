#pragma once

#include "source/source.h"
#include <optional>

namespace kernelcam {

// A frame, with what it is to the steps that remember earlier ones.
struct TrackedFrame {
    Frame frame;
    std::optional<Frame> previous; // The frame before it in its source, if that is known.
    Continuity continuity;
    bool isNew;      // False when the last frame is only to be filtered again.
    bool isReplayed; // A take is playing in order, so this call must be as it was recorded.

    // A take has its own lead-ins.
    bool needsLeadIn() const { return continuity == Continuity::Repeat && !isReplayed; }
};

// The one place that decides whether a frame is the next, a repeat or fresh.
// Threads: one at a time.
class ContinuityTracker {
public:
    // With `restarts`, every step is to start again from this frame.
    TrackedFrame next(const Frame& frame, bool restarts = false);
    // The last frame again. Empty if there has been none.
    std::optional<TrackedFrame> repeat(bool restarts = false) const;
    bool hasFrame() const { return current_.has_value(); }

    // A frame that takes the place of one that was never filtered also takes over that one's jump.
    static void overtake(const Frame& dropped, Frame& newer);

private:
    Continuity continuityOf(const Frame& frame) const;
    void notePrevious(const Frame& frame, Continuity continuity);

    std::optional<Frame> current_;
    std::optional<Frame> previous_;
    double newestTime_ = 0; // Since the last jump. A file's frames up to this time have been learnt from.
};

} // namespace kernelcam
