#include "cuda/timed_stream.h"

#include "cuda/check.h"

#include <algorithm>
#include <thread>

namespace kernelcam {
namespace {

double millisecondsBetweenEvents(cudaEvent_t start, cudaEvent_t end)
{
    float ms = 0;
    checkCuda(cudaEventElapsedTime(&ms, start, end), "reading its timer");
    return ms;
}

} // namespace

void TimedStream::Destroy::operator()(cudaStream_t stream) const
{
    cudaStreamSynchronize(stream); // After an error, queued work may still write to host memory.
    cudaStreamDestroy(stream);
}

void TimedStream::Destroy::operator()(cudaEvent_t event) const
{
    cudaEventDestroy(event);
}

TimedStream::TimedStream() : wakeUp_(makeEvent(cudaEventBlockingSync | cudaEventDisableTiming))
{
    cudaStream_t stream = nullptr;
    checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "starting");
    stream_.reset(stream);
}

TimedStream::Event TimedStream::makeEvent(unsigned flags)
{
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, flags), "starting");
    return Event(event);
}

void TimedStream::order(cudaStream_t first, cudaStream_t second, cudaEvent_t event)
{
    checkCuda(cudaEventRecord(event, first), "joining the caller's stream");
    checkCuda(cudaStreamWaitEvent(second, event), "joining the caller's stream");
}

void TimedStream::startTiming()
{
    steps_.clear();
    startedAt_ = SteadyClock::now();
    mark();
}

void TimedStream::endStep(std::string_view name)
{
    steps_.push_back(name);
    mark();
}

void TimedStream::mark()
{
    if (marks_.size() == steps_.size())
        marks_.push_back(makeEvent(cudaEventDefault));
    checkCuda(cudaEventRecord(marks_[steps_.size()].get(), get()), "starting its timer");
}

// Being woken by the driver costs tens of microseconds, so this polls for the end of the work. If recent
// frames took long, it first sleeps until shortly before the time at which they ended. If the work takes
// longer than they did, it waits to be woken.
void TimedStream::wait()
{
    using Milliseconds = std::chrono::duration<double, std::milli>;
    constexpr double earlyMs = 1.5;
    constexpr double lateMs = 1;
    const double expectedMs = steps_.empty() ? 0 : std::ranges::min(recentMs_);
    cudaError_t status = cudaStreamQuery(get());
    if (status == cudaErrorNotReady && expectedMs > earlyMs)
        std::this_thread::sleep_until(startedAt_ + Milliseconds(expectedMs - earlyMs));
    const auto giveUp = SteadyClock::now() + Milliseconds(std::min(expectedMs, earlyMs) + lateMs);
    while (status == cudaErrorNotReady && SteadyClock::now() < giveUp)
        status = cudaStreamQuery(get());
    if (status == cudaErrorNotReady) {
        checkCuda(cudaEventRecord(wakeUp_.get(), get()), "filtering");
        status = cudaEventSynchronize(wakeUp_.get());
    }
    checkCuda(status, "filtering");
}

Timings TimedStream::finish()
{
    wait();
    Timings timings;
    double total = 0;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        timings.passes.push_back(
            {std::string(steps_[i]), millisecondsBetweenEvents(marks_[i].get(), marks_[i + 1].get())});
        total += timings.passes.back().ms;
    }
    timings.gpuMs = total;
    if (!steps_.empty())
        recentMs_ = {total, recentMs_[0]};
    steps_.clear();
    return timings;
}

} // namespace kernelcam
