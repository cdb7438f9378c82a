#include "pipeline/history.h"

#include "cpu/threads.h"

#include <opencv2/core.hpp>

namespace kernelcam {
namespace {

// Small frames would otherwise make a scrub bar of many minutes.
constexpr double longestSeconds = 30;
constexpr std::size_t mostFrames = 7200;

std::size_t bytesOf(const Frame& frame)
{
    if (frame.image.isCompressed())
        return frame.image.jpeg->size();
    return (frame.image.buffer ? frame.image.buffer->size() : paddedByteCount(frame.image.layout)) +
           (frame.deep ? frame.deep->total() * frame.deep->elemSize() : 0);
}

// One thread cannot copy 4K at 60 fps and capture it too.
Image copyInBands(const ImageView& image, const ImagePool& pool)
{
    const Layout& layout = image.layout;
    Image copy = pool.acquire(layout);
    forEachBandIfLarge(layout.size(), [&](int top, int bottom) {
        for (int plane = 0; plane < layout.planeCount(); ++plane) {
            const int rows = layout.rowCount(plane);
            for (int y = top * rows / layout.height; y < bottom * rows / layout.height; ++y)
                std::copy_n(image.planes[plane].row(y), layout.rowBytes(plane), copy.planes[plane].row(y));
        }
    });
    return copy;
}

} // namespace

void History::keep(const Frame& frame)
{
    const std::size_t needed = bytesOf(frame);
    std::unique_lock lock(mutex_);
    while (!frames_.empty() && (bytes_ + needed > mostBytes_ || frames_.size() >= mostFrames ||
                                frame.time - frames_.front().time > longestSeconds)) {
        bytes_ -= bytesOf(frames_.front());
        frames_.pop_front();
    }
    if (needed > mostBytes_)
        return;
    lock.unlock();
    Frame kept = frame;
    kept.onDecoded = {};
    if (!frame.image.isCompressed())
        kept.image = copyInBands(frame.image, pool_);
    lock.lock();
    bytes_ += bytesOf(frames_.emplace_back(std::move(kept)));
}

std::deque<Frame> History::frames() const
{
    const std::scoped_lock lock(mutex_);
    return frames_;
}

Frame History::revisit(int framesBack, const ImagePool& pool, TimePoint now) const
{
    const auto copyAt = [&](int back) {
        Frame frame = at(back);
        if (!frame.image.isCompressed())
            frame.image = pool.copyOf(frame.image);
        frame.arrivedAt = now;
        frame.arrival = Arrival::Revisited;
        frame.whilePaused = true;
        return frame;
    };
    Frame frame = copyAt(framesBack);
    frame.previous = std::make_shared<Frame>(copyAt(std::min(framesBack + 1, count() - 1)));
    return frame;
}

} // namespace kernelcam
