#pragma once

#include "core/code_trust.h"
#include "pipeline/capture.h"
#include "pipeline/frame_queue.h"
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
    std::optional<double> timeLimit{}; // In the source's seconds, from where it begins.
    bool keepsSound = false;
    bool needsExactNumbers = false; // See SourceUse.
    std::size_t historyBytes = 0;
    std::shared_ptr<const CodeTrust> trust{}; // Without it, only the gallery's kernels run.
    SharedClock clock = realClock();

    // Both are called on any thread, and must not call back. The first is for status(), sourceStatus() and
    // finished(), and the second for the statistics.
    std::function<void()> onChange = [] {};
    std::function<void()> onProgress = [] {};
};

// What the last frame has shown to be so.
struct PipelineStatus {
    std::shared_ptr<const EngineStatus> engine{}; // Null before the first frame.
    std::string refusal{};                        // Why some view is blank, if one is.
    std::optional<ChainViews> take{};             // What the frame brought with it, if it is of a take.
    std::string failure{};                        // Why the engine has stopped for good, if it has.

    bool failureIsUsage = false;
    bool isDeep = false;  // The frame has more than 8 bits.
    std::string limit{};  // Why some table has been cut short, if one has been since the source began.
    std::string advice{}; // How to see more of such a frame, if little of it shows.

    bool operator==(const PipelineStatus&) const = default;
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
    Capture& open(SourceOpener opener, bool loop = false, bool waitAtStart = false, double start = 0);
    Capture& capture() { return *capture_; }
    SourceStatus sourceStatus() const { return capture_ ? capture_->status() : SourceStatus{}; }

    // All of these act on the next frame, or at once on a picture that stands still.
    void setRequest(PipelineRequest request);
    void chooseEngine(EngineChoice choice); // A GPU that has failed is tried again.
    void restart(const std::vector<std::string>& steps);
    void restartAll();
    void repeat();
    void attach(std::shared_ptr<ResultSink> sink);
    void detach(const std::shared_ptr<ResultSink>& sink); // It may still get the result in hand.

    // The source is over, and all that it gave has reached the sinks.
    bool finished() const;
    bool isIdle() const; // Every frame and every change so far has reached the sinks.
    PipelineStatus status() const;

    // Ends both threads. Statistics and the source's last status remain.
    void stop();

    const SharedClock& clock() const { return options_.clock; }
    Statistics& statistics() { return statistics_; }

private:
    // What has been asked for once, and not yet done.
    struct Commands {
        std::optional<EngineChoice> engine{};
        std::vector<std::string> restartedSteps{};
        bool restartsAll = false;
        bool repeats = false;
    };

    void command(const std::function<void()>& change);
    bool receive(Frame frame, const std::stop_token& stop);
    bool hasWork() const;
    void work(const std::stop_token& stop);
    bool runNext(const std::stop_token& stop);
    std::optional<Frame> decoded(FrameQueue::Entry entry);
    void noteResult(const Result& result);

    PipelineOptions options_;
    Statistics statistics_;
    ImagePool framePool_;

    mutable std::mutex mutex_; // Guards the block below.
    std::condition_variable_any changed_;
    FrameQueue queue_;
    ContinuityTracker continuity_;
    std::shared_ptr<const PipelineRequest> request_ = std::make_shared<PipelineRequest>();
    Commands commands_;
    Sinks sinks_;
    std::uint64_t received_ = 0;
    double start_ = 0;
    TimePoint repeatNotBefore_;
    bool sourceHasHalted_ = false;
    bool wasHurried_ = false; // To keep up, the last result was lowered, or did not wait for a step.
    bool busy_ = false;
    bool isDecoding_ = false; // The frame in hand may yet prove to be damaged.
    bool stopped_ = false;
    PipelineStatus status_;

    std::optional<Frame> damaged_; // The next good frame takes over its jump.
    bool bringsPrevious_ = false;
    Processor processor_;
    std::unique_ptr<Capture> capture_;
    std::vector<std::shared_future<void>> captureThreads_;
    std::jthread worker_;
};

} // namespace kernelcam
