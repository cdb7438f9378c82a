#pragma once

#include "source/source.h"

#include <deque>
#include <mutex>

namespace kernelcam {

// Keeps copies of a live source's last frames, in memory that is never mapped for a GPU.
// Threads: the capture thread, except that any thread may call frames().
class History {
public:
    explicit History(std::size_t mostBytes) : mostBytes_(mostBytes) {}

    void keep(const Frame& frame);
    std::deque<Frame> frames() const;

    int count() const { return static_cast<int>(frames_.size()); }
    double secondsBack(int framesBack) const { return frames_.back().time - at(framesBack).time; }

    // Returns an earlier frame, with the frame before it attached. Both are copied into `pool`.
    Frame revisit(int framesBack, const ImagePool& pool, TimePoint now) const;

private:
    const Frame& at(int framesBack) const { return frames_[frames_.size() - 1 - framesBack]; }

    std::size_t mostBytes_;
    std::size_t bytes_ = 0;
    ImagePool pool_;
    mutable std::mutex mutex_; // It is held while the frames are changed.
    std::deque<Frame> frames_;
};

} // namespace kernelcam
