#pragma once

#include "source/source.h"
#include <optional>

namespace kernelcam {

// Holds a frame, and how it relates to earlier ones for the steps that remember those.
struct TrackedFrame {
    Frame frame;
    std::optional<Frame> previous; // This is the frame before it in its source, if that is known.
    Continuity continuity;
    bool isNew;      // This is false when the last frame is only to be filtered again.
    bool isReplayed; // A take is playing in order, so this call must be as it was recorded.

    // A take needs no lead-in from us, because it has recorded its own.
    bool needsLeadIn() const { return continuity == Continuity::Repeat && !isReplayed; }
};

// This is the only place that decides a frame's Continuity.
// Threads: one at a time.
class ContinuityTracker {
public:
    // With `restarts`, every step is to start again from this frame.
    TrackedFrame next(const Frame& frame, bool restarts = false);
    // Returns the last frame again, or nothing if there has been none.
    std::optional<TrackedFrame> repeat(bool restarts = false) const;
    bool hasFrame() const { return current_.has_value(); }

    // When a frame is dropped unfiltered, and playback had jumped to it, this marks the newer frame as jumped
    // to.
    static void overtake(const Frame& dropped, Frame& newer);

private:
    Continuity continuityOf(const Frame& frame) const;
    void notePrevious(const Frame& frame, Continuity continuity);

    std::optional<Frame> current_;
    std::optional<Frame> previous_;
    // This is the latest time since the last jump. Steps have learnt from a file's frames up to it.
    double newestTime_ = 0;
};

} // namespace kernelcam
