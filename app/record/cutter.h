#pragma once

#include "pipeline/result.h"
#include "record/recording_options.h"
#include <deque>

namespace kernelcam {

// Returns how much pooled memory a result holds.
std::size_t bytesHeldBy(const Result& result);

// Decides which results of a recording are written, and at what time: see RecordingOptions::when.
// Threads: one at a time.
class Cutter {
public:
    struct Cue {
        SharedResult result;
        double time; // This is the time within its file.
        bool startsClip = false;
        double recordingTime = time;
        std::shared_ptr<const SoundPackets> voice{};
    };

    explicit Cutter(const RecordingOptions& options);

    // Returns what is to be written now. `time` is on the recording's own clock, which has no gaps.
    std::deque<Cue> admit(const SharedResult& result, double time, std::shared_ptr<const SoundPackets> voice);

    // The last clip is complete, and the next has not begun.
    bool isBetweenClips() const { return hasFilePerClip_ && isCut_; }

    // The margin before an event has had to be shortened, because its frames would take too much memory.
    bool isShortOfMemory() const { return isShortOfMemory_; }

private:
    bool hasRows(const Result& result) const;

    std::string when_;
    double pad_;
    bool hasFilePerClip_;

    std::deque<Cue> heldBack_; // These are written after all if an event comes soon enough.
    std::optional<double> lastEvent_;
    bool isCut_; // Frames have been left out since the last one that was written.
    bool isShortOfMemory_ = false;
    double offset_;
    double end_ = 0;
};

} // namespace kernelcam
