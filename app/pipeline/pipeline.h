#pragma once

#include "pipeline/capture.h"
#include "pipeline/frame_queue.h"
#include "pipeline/processor.h"
#include "pipeline/statistics.h"
#include "user_code/code_trust.h"

#include <condition_variable>

namespace kernelcam {

struct PipelineOptions {
    EngineOptions engine{};

    // If this is set, frames come at their own pace, and the newest one is filtered. Otherwise the source
    // waits for the sinks, and nothing is dropped.
    bool live = true;

    std::optional<std::uint64_t> frameLimit{};
    std::optional<double> timeLimit{}; // This is in the source's seconds, counted from where it begins.
    bool keepsSound = false;
    bool needsExactNumbers = false; // See SourceUse.
    FileReading reading{};
    bool mayDecodeOnGpu = false; // No sink reads the frames themselves, and only one source is opened.
    std::size_t historyBytes = 0;
    std::shared_ptr<const CodeTrust> trust{}; // Without it, only the gallery's kernels run.
    SharedClock clock = realClock();

    // Both are called on any thread, and must not call back into the pipeline. The first signals a change in
    // status(), sourceStatus() or finished(), and the second a change in the statistics.
    std::function<void()> onChange = [] {};
    std::function<void()> onProgress = [] {};
};

// Holds what is known from filtering the last frame.
struct PipelineStatus {
    std::shared_ptr<const EngineStatus> engine{}; // This is null before the first frame.
    std::string refusal{};                        // If some view is blank, this says why.
    // If the frame is from a take, these are the chain and the views that came with it.
    std::optional<ChainViews> take{};
    std::string failure{}; // If the engine has stopped for good, this says why.

    bool failureIsUsage = false;
    bool isDeep = false;  // The frame has more than 8 bits.
    std::string limit{};  // If some table has been cut short since the source began, this says why.
    std::string advice{}; // If a frame of more than 8 bits shows little, this says how to see more of it.
    std::vector<std::string> notes{}; // See Report::notes.

    bool operator==(const PipelineStatus&) const = default;
};

// Runs the source, the engine and the sinks, each on its own thread.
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
    // The sink may still get the result that is being made.
    void detach(const std::shared_ptr<ResultSink>& sink);

    // Tells whether the source is over, and all that it gave has reached the sinks.
    bool finished() const;
    bool isIdle() const; // Every frame and every change so far has reached the sinks.
    PipelineStatus status() const;

    // Ends both threads. Statistics and the source's last status remain.
    void stop();

    const SharedClock& clock() const { return options_.clock; }
    Statistics& statistics() { return statistics_; }

private:
    // Holds the one-time requests that have not been carried out yet.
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

    mutable std::mutex mutex_; // This guards the block below.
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
    // To keep up, the last result was made at a lower size, or did not wait for a step.
    bool wasHurried_ = false;
    bool busy_ = false;
    bool isDecoding_ = false; // The current frame may yet prove to be damaged.
    bool stopped_ = false;
    PipelineStatus status_;

    // If playback had jumped to this frame, the next good one counts as jumped to.
    std::optional<Frame> damaged_;
    bool bringsPrevious_ = false;
    Processor processor_;
    std::unique_ptr<Capture> capture_;
    std::vector<std::shared_future<void>> captureThreads_;
    std::jthread worker_;
};

} // namespace kernelcam
