#include "source/live/live_source.h"

#include "base/text.h"
#include <condition_variable>
#include <deque>
#include <fmt/format.h>
#include <mutex>
#include <thread>
#include <utility>

namespace kernelcam {
namespace {

using namespace std::chrono_literals;

// A run that nobody watches may work off a short backlog, so that a brief hold-up costs it no frames.
constexpr auto longestBacklog = 2s;
constexpr std::size_t mostBytesWaiting = std::size_t{256} << 20;

// A server may send what it has buffered, but one that is further ahead of the clock than this is sending a
// recording, and is made to wait.
constexpr auto longestLead = 3s;

class LiveSource final : public Source {
public:
    LiveSource(std::unique_ptr<Source> source, SourceContext context)
        : source_(std::move(source)), context_(std::move(context)), startedAt_(context_.clock->now())
    {
        info_ = source_->info();
        if (!info_.hasOwnTimes)
            info_.mode.fps = 0; // Any rate that it states is made up.
        reader_ = std::jthread([this](const std::stop_token& stop) { readAll(stop); });
    }

    std::optional<Frame> read() override
    {
        std::optional<Frame> frame = take();
        if (!frame)
            return std::nullopt;
        info_.mode.size = frame->image.layout.size();
        info_.mode.format = frame->image.jpeg ? "MJPG" : formatName(frame->image.layout.format);
        return frame;
    }

private:
    std::optional<Frame> take()
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, context_.stop, [this] { return !waiting_.empty() || damaged_ > 0 || hasEnded_; });
        if (damaged_ > 0) {
            --damaged_;
            throw CorruptFrame("A damaged frame was skipped.");
        }
        if (waiting_.empty() && failure_)
            std::rethrow_exception(failure_);
        if (waiting_.empty())
            return std::nullopt;

        dropLateFrames();
        Frame frame = std::move(waiting_.front());
        waiting_.pop_front();
        changed_.notify_all();
        if (fps_ > 0)
            info_.mode.fps = fps_;
        const std::uint64_t late = std::exchange(late_, 0);
        lock.unlock();

        if (late > 0)
            context_.lose(Loss::Late, late,
                          context_.use.isWatched
                              ? ""
                              : inQuotes(info_.name) + " sends frames faster than they are processed, so "
                                                       "some are passed over to stay with it.");
        return frame;
    }

    void dropLateFrames()
    {
        const TimePoint now = context_.clock->now();
        while (waiting_.size() > 1) {
            const Frame& oldest = waiting_.front();
            const std::size_t bytes = oldest.image.isCompressed() ? oldest.image.jpeg->size()
                                                                  : paddedByteCount(oldest.image.layout);
            if (!context_.use.isWatched &&
                now - std::max(oldest.arrivedAt, dueAt(oldest)) <= longestBacklog &&
                bytes * waiting_.size() <= mostBytesWaiting)
                return;
            waiting_.pop_front();
            ++late_;
        }
    }

    TimePoint dueAt(const Frame& frame) const
    {
        constexpr double aYear = 3e7;
        return startedAt_ + std::chrono::duration_cast<SteadyClock::duration>(
                                std::chrono::duration<double>(std::min(frame.time - firstTime_, aYear)));
    }

    void readAll(const std::stop_token& stop)
    {
        std::exception_ptr failure;
        try {
            while (!stop.stop_requested() && readOne(stop)) {
            }
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        failure_ = failure;
        hasEnded_ = true;
        changed_.notify_all();
    }

    bool readOne(const std::stop_token& stop)
    try {
        std::optional<Frame> frame = source_->read();
        if (!frame)
            return false;
        std::unique_lock lock(mutex_);
        stamp(*frame);
        if (context_.use.isWatched)
            context_.clock->waitUntil(dueAt(*frame) - longestLead, changed_, lock, stop,
                                      [] { return false; });
        else if (source_->info().hasOwnTimes)
            context_.clock->waitUntil(dueAt(*frame), changed_, lock, stop,
                                      [this] { return waiting_.size() < 4; });
        frame->arrivedAt = context_.clock->now();
        waiting_.push_back(*std::move(frame));
        dropLateFrames();
        changed_.notify_all();
        return true;
    } catch (const CorruptFrame&) {
        const std::scoped_lock lock(mutex_);
        ++damaged_;
        changed_.notify_all();
        return true;
    }

    void stamp(Frame& frame)
    {
        constexpr double finestStep = 0.001;
        if (!source_->info().hasOwnTimes)
            frame.time = std::max(context_.clock->millisecondsSince(startedAt_) / 1000,
                                  times_.empty() ? 0 : times_.back() + finestStep);
        if (times_.empty())
            firstTime_ = frame.time;

        // The rate is that of the last three seconds. It is changed only when that has clearly changed.
        times_.push_back(frame.time);
        while (times_.size() > 3 && times_.back() - times_[1] > 3)
            times_.pop_front();
        const double span = times_.back() - times_.front();
        const double measured = span > 0 ? static_cast<double>(times_.size() - 1) / span : 0;
        if (span >= 0.9 && std::abs(measured - fps_) > 0.05 * measured)
            fps_ = roundedRate(measured, source_->info().hasOwnTimes ? 0.0005 : 0.04);
        if (measured > 0 && (frame.duration == 0 || !source_->info().hasOwnTimes))
            frame.duration = 1 / measured;
    }

    std::unique_ptr<Source> source_;
    SourceContext context_;
    TimePoint startedAt_;

    std::mutex mutex_; // This guards the block below.
    std::condition_variable_any changed_;
    std::deque<Frame> waiting_;
    std::deque<double> times_;
    double firstTime_ = 0;
    double fps_ = 0;
    std::uint64_t late_ = 0;
    std::uint64_t damaged_ = 0;
    bool hasEnded_ = false;
    std::exception_ptr failure_;

    std::jthread reader_; // This is declared last, so that it is joined first.
};

} // namespace

std::unique_ptr<Source> keptLive(std::unique_ptr<Source> source, const SourceContext& context)
{
    if (!source->info().pacesItself)
        return source;
    return std::make_unique<LiveSource>(std::move(source), context);
}

} // namespace kernelcam
