#pragma once

#include "core/timings.h"

#include <cuda_runtime_api.h>

#include <array>
#include <memory>

namespace kernelcam {

// This is a CUDA stream, with timing events between the steps that are queued on it.
class TimedStream {
public:
    TimedStream();

    cudaStream_t get() const { return stream_.get(); }

    // follow() makes this stream's later work wait for all that the other stream has queued so far. Its
    // partner does the reverse.
    void follow(cudaStream_t other) { order(other, get(), handOver_.get()); }
    void lead(cudaStream_t other) { order(get(), other, handOver_.get()); }
    static void order(cudaStream_t first, cudaStream_t second)
    {
        order(first, second, makeEvent(cudaEventDisableTiming).get());
    }

    void startTiming();
    void endStep(std::string_view name);

    // Waits for all that is queued, and gives the times of the steps since startTiming().
    Timings finish();

private:
    struct Destroy {
        void operator()(cudaStream_t stream) const;
        void operator()(cudaEvent_t event) const;
    };
    using Event = std::unique_ptr<CUevent_st, Destroy>;

    static Event makeEvent(unsigned flags);
    static void order(cudaStream_t first, cudaStream_t second, cudaEvent_t event);
    void mark();
    void wait();

    std::unique_ptr<CUstream_st, Destroy> stream_;
    Event wakeUp_;
    Event handOver_ = makeEvent(cudaEventDisableTiming);
    std::vector<Event> marks_;
    std::vector<std::string_view> steps_;
    TimePoint startedAt_;
    std::array<double, 2> recentMs_{};
};

} // namespace kernelcam
