#pragma once

#include "pipeline/capture.h"
#include "pipeline/processor.h"
#include "pipeline/statistics.h"

#include <condition_variable>

namespace kernelcam {

struct PipelineOptions {
    EngineOptions engine{};

    // Live, frames come at their own pace and the newest wins. Otherwise the source waits for the
    // sinks, and nothing is dropped.
    bool live = true;

    std::optional<std::uint64_t> frameLimit{};
    std::optional<double> timeLimit{}; // In the source's seconds.
    std::size_t historyBytes = 0;
    SharedClock clock = realClock();

    // Called on any thread when the source's status, or finished(), may have changed.
    std::function<void()> onChange = [] {};
};

// Source, engine and sinks, each on its own thread.
// Threads: one owner calls everything.
class Pipeline {
public:
    explicit Pipeline(PipelineOptions options);
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    // Returns at once, cancelling whatever was opening or playing.
    Capture& open(SourceOpener opener, bool loop = false, bool waitAtStart = false);
    Capture& capture() { return *capture_; }
    SourceStatus sourceStatus() const { return capture_ ? capture_->status() : SourceStatus{}; }

    // These act on the next frame, or at once on a picture that stands still. A take plays with
    // its own settings and views, except for those changed since forgetOverrides().
    void edit(const Assignments& edit);
    void setViews(Views views, Views hidden = {});
    void forgetOverrides();
    Settings settings() const;
    Views views() const;

    void wish(const std::function<void(Wishes&)>& change);
    Wishes wishes() const;
    void step(int frames);

    void attach(std::shared_ptr<ResultSink> sink);
    void detach(const std::shared_ptr<ResultSink>& sink); // It may still get the result in hand.
    void restartFilters();

    // The source is over, and all that it gave has reached the sinks.
    bool finished() const;
    bool isIdle() const; // Every frame and every change so far has reached the sinks.
    std::string engineFailure() const;
    std::string refusal() const; // Why some view of the last result is blank, if one is.

    // Ends both threads. Statistics and the source's last status remain.
    void stop();

    const SharedClock& clock() const { return options_.clock; }
    Statistics& statistics() { return statistics_; }

private:
    bool receive(Frame frame, const std::stop_token& stop);
    void requestRepeat();
    void work(const std::stop_token& stop);
    std::optional<Task> nextTask(const std::stop_token& stop);
    void run(Task task);
    void notePrevious(const Frame& frame, Continuity continuity);

    PipelineOptions options_;
    Statistics statistics_;
    ImagePool framePool_;

    mutable std::mutex mutex_; // Guards the block below.
    std::condition_variable_any changed_;
    std::optional<Frame> waiting_;
    std::optional<Frame> current_;
    std::optional<Frame> previous_; // The one before current_.
    Wishes wishes_;
    std::shared_ptr<const Settings> settings_ = std::make_shared<Settings>();
    Views views_;
    Assignments overrides_;
    bool viewsOverridden_ = false;
    std::vector<std::shared_ptr<ResultSink>> sinks_;
    std::uint64_t received_ = 0;
    TimePoint repeatNotBefore_;
    bool repeatWanted_ = false;
    bool restartWanted_ = false;
    bool busy_ = false;
    bool stopped_ = false;
    std::string engineFailure_;
    std::string refusal_;

    Processor processor_;
    std::unique_ptr<Capture> capture_;
    std::vector<std::shared_future<void>> captureThreads_;
    std::jthread worker_;
};

} // namespace kernelcam
