#include "cuda/timed_stream.h"

#include "cuda/check.h"

namespace kernelcam {
namespace {

double millisecondsBetween(cudaEvent_t start, cudaEvent_t end)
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

void TimedStream::startTiming()
{
    steps_.clear();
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

// Being woken costs tens of microseconds, so short work is polled, and only long work sleeps.
void TimedStream::wait()
{
    const auto giveUp = Clock::now() + std::chrono::microseconds(1500);
    cudaError_t status = cudaStreamQuery(get());
    while (status == cudaErrorNotReady && Clock::now() < giveUp)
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
        timings.passes.push_back({steps_[i], millisecondsBetween(marks_[i].get(), marks_[i + 1].get())});
        total += timings.passes.back().ms;
    }
    timings.gpuMs = total;
    steps_.clear();
    return timings;
}

} // namespace kernelcam
