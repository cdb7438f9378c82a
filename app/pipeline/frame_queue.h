#pragma once

#include "source/source.h"
#include <deque>
#include <future>

namespace kernelcam {

// The frames between the source and the engine. One waits, and a newer one takes its place. When the CPU
// decodes, a few JPEGs before that one are decoded side by side. Those have left the place where they could
// be dropped. Threads: one at a time.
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

    // How many are decoded ahead depends on how the last frame went.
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
