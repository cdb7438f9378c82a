#include "pipeline/frame_queue.h"
#include "cpu/threads.h"
#include "pipeline/continuity.h"
#include "source/jpeg.h"
#include <cmath>

namespace kernelcam {

bool FrameQueue::push(Frame frame, bool engineIsIdle)
{
    const bool drops = waiting_.has_value();
    if (waiting_)
        ContinuityTracker::overtake(*waiting_, frame);
    waiting_ = std::move(frame);
    if (!engineIsIdle)
        startDecoding();
    return drops;
}

std::optional<FrameQueue::Entry> FrameQueue::pop()
{
    std::optional<Entry> entry;
    if (!decoding_.empty()) {
        entry = std::move(decoding_.front());
        decoding_.pop_front();
        startDecoding();
    } else if (waiting_) {
        entry = {*std::move(waiting_)};
        waiting_.reset();
    }
    return entry;
}

std::size_t FrameQueue::clear()
{
    return std::exchange(decoding_, {}).size() + (std::exchange(waiting_, std::nullopt) ? 1 : 0);
}

void FrameQueue::noteTimes(double decodeMs, double engineMs, bool isOnGpu)
{
    decodeMs_ = decodeMs;
    engineMs_ = engineMs;
    decodesOnCpu_ = !isOnGpu;
}

// A frame that is decoded ahead cannot be replaced by a newer one. So for a live source, only as many are
// decoded ahead as keep the engine busy, and none while the engine is much slower than decoding.
void FrameQueue::startDecoding()
{
    if (!waiting_ || !waiting_->image.isCompressed() || !decodesOnCpu_)
        return;
    const double periodMs = std::max(1000 * waiting_->duration, 1.0);
    double most = std::min(cpuThreadCount(), 8);
    if (isLive_)
        most = engineMs_ > std::max(periodMs, 2 * decodeMs_)
                   ? 0
                   : std::min(most, std::ceil(decodeMs_ / std::max(engineMs_, periodMs)));
    if (static_cast<double>(decoding_.size()) >= most)
        return;
    decoding_.push_back(
        {*waiting_, std::async(std::launch::async, [frame = *waiting_, pool = pool_]() mutable {
             const auto start = SteadyClock::now();
             frame.image = decodeJpeg(frame.image, pool);
             frame.decodeMs = millisecondsSince(start);
             return frame;
         })});
    waiting_.reset();
}

} // namespace kernelcam
