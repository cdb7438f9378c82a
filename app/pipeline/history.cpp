#include "pipeline/history.h"

namespace kernelcam {
namespace {

// Small frames would otherwise make a scrub bar of many minutes.
constexpr double longestSeconds = 30;
constexpr std::size_t mostFrames = 7200;

std::size_t bytesOf(const Frame& frame)
{
    const std::size_t pixels =
        frame.image.buffer ? frame.image.buffer->size() : paddedByteCount(frame.image.layout);
    return pixels + (frame.jpeg ? frame.jpeg->size() : 0);
}

} // namespace

void History::keep(const Frame& frame)
{
    const std::size_t needed = bytesOf(frame);
    while (!frames_.empty() && (bytes_ + needed > mostBytes_ || frames_.size() >= mostFrames ||
                                frame.time - frames_.front().time > longestSeconds)) {
        bytes_ -= bytesOf(frames_.front());
        frames_.pop_front();
    }
    if (needed > mostBytes_)
        return;
    frames_.push_back(frame);
    frames_.back().image = pool_.copyOf(frame.image);
    bytes_ += bytesOf(frames_.back());
}

Frame History::revisit(int framesBack, const ImagePool& pool) const
{
    const auto copyAt = [&](int back) {
        Frame frame = at(back);
        frame.image = pool.copyOf(frame.image);
        frame.arrivedAt = Clock::now();
        frame.continuity = Continuity::Repeat;
        return frame;
    };
    Frame frame = copyAt(framesBack);
    frame.previous = std::make_shared<Frame>(copyAt(std::min(framesBack + 1, count() - 1)));
    return frame;
}

} // namespace kernelcam
