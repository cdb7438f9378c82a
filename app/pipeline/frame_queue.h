#pragma once

#include "source/source.h"
#include <deque>
#include <future>

namespace kernelcam {

// Holds the frames between the source and the engine. One frame waits, and a newer one replaces it. When the
// CPU decodes, a few earlier JPEGs are also being decoded in parallel, and those can no longer be dropped.
// Threads: one at a time.
class FrameQueue {
public:
    struct Entry {
        Frame frame;
        std::future<Frame> decoded{}; // It is valid if decoding has begun, and may throw CorruptFrame.
    };

    FrameQueue(bool isLive, ImagePool pool) : isLive_(isLive), pool_(std::move(pool)) {}

    bool isEmpty() const { return !waiting_ && decoding_.empty(); }
    bool hasRoom() const { return !waiting_; }

    // Returns true if another frame was dropped for it. `engineIsIdle` says that the frame is about to be
    // taken.
    bool push(Frame frame, bool engineIsIdle);
    std::optional<Entry> pop();
    std::size_t clear(); // Returns how many there were.

    // The last frame's times decide how many frames are decoded ahead.
    void noteTimes(double decodeMs, double engineMs, bool isOnGpu);

private:
    void startDecoding();

    bool isLive_;
    ImagePool pool_;
    std::optional<Frame> waiting_;
    std::deque<Entry> decoding_;
    double decodeMs_ = 0;
    double engineMs_ = 0;
    bool decodesOnCpu_ = false;
};

} // namespace kernelcam
