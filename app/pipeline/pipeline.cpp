#include "pipeline/pipeline.h"

#include "chain/dependencies.h"
#include "common/log.h"
#include "common/stray_threads.h"
#include "source/depth.h"

namespace kernelcam {

using namespace std::chrono_literals;

Pipeline::Pipeline(PipelineOptions options)
    : options_(std::move(options)), statistics_(options_.onProgress), queue_(options_.live, framePool_),
      processor_(
          [this] {
              EngineOptions engine = options_.engine;
              if (options_.live)
                  engine.onGpuSettled = [this] { repeat(); };
              return engine;
          }(),
          options_.live, options_.clock, options_.trust.get()),
      worker_([this](const std::stop_token& stop) { work(stop); })
{
}

Pipeline::~Pipeline()
{
    stop();
    capture_.reset();
    const auto giveUp = SteadyClock::now() + 500ms;
    for (const auto& thread : captureThreads_) {
        if (thread.wait_until(giveUp) != std::future_status::ready)
            noteThreadLeftBehind();
    }
}

void Pipeline::stop()
{
    {
        const std::scoped_lock lock(mutex_);
        stopped_ = true;
    }
    changed_.notify_all();
    worker_ = {};
}

Capture& Pipeline::open(SourceOpener opener, bool loop, bool waitAtStart, double start)
{
    capture_.reset();
    {
        const std::scoped_lock lock(mutex_);
        start_ = start;
        for (std::size_t left = queue_.clear(); left > 0; --left)
            statistics_.countDropped(Stage::Pipeline);
    }
    std::erase_if(captureThreads_,
                  [](const auto& thread) { return thread.wait_for(0s) == std::future_status::ready; });
    CaptureListener listener{
        .deliver = [this](Frame frame,
                          const std::stop_token& stop) { return receive(std::move(frame), stop); },
        .lost = [this](Loss loss, std::uint64_t count) { statistics_.countLoss(loss, count); },
        .halted = [this] { command([this] { sourceHasHalted_ = true; }); },
        .statusChanged = options_.onChange,
    };
    capture_ = std::make_unique<Capture>(
        std::move(opener),
        CaptureOptions{{options_.live, options_.frameLimit || options_.timeLimit, options_.keepsSound,
                        options_.needsExactNumbers, options_.reading,
                        options_.mayDecodeOnGpu && processor_.isOnGpu() ? std::optional(options_.engine.gpu)
                                                                        : std::nullopt},
                       loop,
                       waitAtStart,
                       options_.historyBytes,
                       options_.clock,
                       start},
        std::move(listener), framePool_,
        captureThreads_.empty() ? std::shared_future<void>() : captureThreads_.back());
    captureThreads_.push_back(capture_->threadEnd());
    if (bringsPrevious_)
        capture_->setBringsPrevious(true);
    return *capture_;
}

bool Pipeline::receive(Frame frame, const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    const double seconds = frame.time - (frame.source->endless ? 0 : start_);
    if (options_.timeLimit && received_ > 0 && seconds + instant >= *options_.timeLimit)
        return false;
    // A take would not replay exactly with a frame missing.
    if (!options_.live || frame.recorded)
        changed_.wait(lock, stop, [this] { return queue_.hasRoom() || stopped_; });
    if (stopped_ || stop.stop_requested())
        return false;
    statistics_.countPassed(Stage::Source);
    const bool mayBeDamaged = frame.image.isCompressed();
    // While frames keep coming, the next one shows an edit soon enough.
    repeatNotBefore_ = options_.clock->now() + (frame.duration > 0.1 ? 0ms : 120ms);
    if (queue_.push(std::move(frame), !busy_ && queue_.isEmpty()))
        statistics_.countDropped(Stage::Pipeline);
    sourceHasHalted_ = false;
    // A damaged frame does not count towards the limit.
    if (++received_ == options_.frameLimit && mayBeDamaged) {
        changed_.notify_all();
        changed_.wait(lock, stop, [this] { return (queue_.isEmpty() && !isDecoding_) || stopped_; });
    }
    const bool wantsMore = received_ != options_.frameLimit;
    lock.unlock();
    changed_.notify_all();
    return wantsMore;
}

void Pipeline::command(const std::function<void()>& change)
{
    {
        const std::scoped_lock lock(mutex_);
        change();
    }
    changed_.notify_all();
}

void Pipeline::setRequest(PipelineRequest request)
{
    const bool looksBack = memoryBehind(request.chain, request.chain.existing(request.views)) != Memory::None;
    if (std::exchange(bringsPrevious_, looksBack) != looksBack && capture_)
        capture_->setBringsPrevious(looksBack);
    command([&] {
        if (request == *request_)
            return;
        request_ = std::make_shared<PipelineRequest>(std::move(request));
        commands_.repeats = true;
    });
}

void Pipeline::chooseEngine(EngineChoice choice)
{
    command([&] {
        commands_.engine = choice;
        commands_.repeats = true;
    });
}

void Pipeline::restart(const std::vector<std::string>& steps)
{
    command([&] {
        addMissing(commands_.restartedSteps, steps);
        commands_.repeats = true;
    });
}

void Pipeline::restartAll()
{
    command([this] { commands_.restartsAll = commands_.repeats = true; });
}

void Pipeline::repeat()
{
    command([this] { commands_.repeats = true; });
}

void Pipeline::attach(std::shared_ptr<ResultSink> sink)
{
    command([&] {
        sinks_.push_back(std::move(sink));
        commands_.repeats = true;
    });
}

void Pipeline::detach(const std::shared_ptr<ResultSink>& sink)
{
    const std::scoped_lock lock(mutex_);
    std::erase(sinks_, sink);
}

bool Pipeline::finished() const
{
    const SourceState state = sourceStatus().state;
    const std::scoped_lock lock(mutex_);
    return !status_.failure.empty() ||
           ((state == SourceState::Ended || state == SourceState::Failed) && queue_.isEmpty() && !busy_);
}

bool Pipeline::isIdle() const
{
    const std::scoped_lock lock(mutex_);
    return !hasWork() && !busy_;
}

PipelineStatus Pipeline::status() const
{
    const std::scoped_lock lock(mutex_);
    return status_;
}

// A picture whose work was cut down to keep up is made again in full once it stands still.
bool Pipeline::hasWork() const
{
    return !queue_.isEmpty() ||
           (continuity_.hasFrame() && (commands_.repeats || (sourceHasHalted_ && wasHurried_)));
}

void Pipeline::work(const std::stop_token& stop)
{
    try {
        while (runNext(stop)) {
        }
    } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        status_.failure = error.what();
        status_.failureIsUsage = dynamic_cast<const UsageError*>(&error) != nullptr;
        stopped_ = true;
    }
    changed_.notify_all();
    options_.onChange();
}

// Waits for a frame or a command, and deals with it. Returns false once the pipeline is stopping.
bool Pipeline::runNext(const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    const bool wasBusy = std::exchange(busy_, false);
    if (wasBusy && queue_.isEmpty() && (!options_.live || options_.frameLimit)) {
        lock.unlock();
        options_.onChange(); // That may have been the last frame.
        lock.lock();
    }
    changed_.wait(lock, stop, [this] { return hasWork(); });
    options_.clock->waitUntil(repeatNotBefore_, changed_, lock, stop, [this] { return !queue_.isEmpty(); });

    // A frame that has been counted is finished even when stopping.
    std::optional<Frame> frame;
    if (std::optional<FrameQueue::Entry> entry = queue_.pop()) {
        busy_ = isDecoding_ = true;
        lock.unlock();
        changed_.notify_all();
        frame = decoded(*std::move(entry));
        lock.lock();
        isDecoding_ = false;
        if (!frame) {
            --received_;
            changed_.notify_all();
            return true;
        }
    }
    Commands commands = std::exchange(commands_, {});
    const std::optional<TrackedFrame> tracked =
        frame ? continuity_.next(*frame, commands.restartsAll) : continuity_.repeat(commands.restartsAll);
    if (!tracked || (!frame && stop.stop_requested()))
        return false;
    const std::shared_ptr<const PipelineRequest> request = request_;
    const Sinks sinks = sinks_;
    busy_ = true;
    lock.unlock();
    changed_.notify_all();

    if (commands.engine)
        processor_.chooseEngine(*commands.engine);
    const SharedResult result =
        processor_.process(*tracked, *request, std::move(commands.restartedSteps), sinks);
    if (tracked->isNew)
        statistics_.countPassed(Stage::Pipeline);
    if (!result)
        return true;
    noteResult(*result);
    for (const auto& sink : sinks)
        sink->consume(result);
    return true;
}

// Returns nothing if the frame is damaged.
std::optional<Frame> Pipeline::decoded(FrameQueue::Entry entry)
{
    Frame& frame = entry.frame;
    const auto onDecoded = std::exchange(frame.onDecoded, {});
    std::string damage;
    try {
        if (entry.decoded.valid())
            frame = entry.decoded.get();
        else
            processor_.decode(frame);
    } catch (const CorruptFrame& error) {
        damage = error.what();
    }
    frame.onDecoded = {};
    if (onDecoded)
        onDecoded(damage);
    if (damaged_)
        ContinuityTracker::overtake(*damaged_, frame);
    damaged_.reset();
    if (damage.empty()) {
        statistics_.addDecode(frame.decodeMs, frame.image.jpeg != nullptr);
        return std::move(frame);
    }
    damaged_ = std::move(frame);
    statistics_.countDamagedAfterAll();
    options_.onChange();
    return std::nullopt;
}

void Pipeline::noteResult(const Result& result)
{
    statistics_.addResult(result);
    const StepReport* refused = result.output.firstRefusal();
    PipelineStatus status{result.output.engine, refused != nullptr ? refused->status.reason : ""};
    if (const StepReport* limited = result.output.firstThatIs(StepState::Limited)) {
        status.limit = fmt::format("{}: {}", limited->step, limited->status.reason);
        statistics_.countLoss(Loss::Rows, result.isNewFrame ? limited->table->omitted : 0);
    } else if (result.continuity != Continuity::Fresh) {
        status.limit = this->status().limit;
    }
    if (result.frame.deep) {
        status.isDeep = true;
        status.advice = result.continuity == Continuity::Fresh ? adviceOnDepth(result.frame, result.chain)
                                                               : this->status().advice;
    }
    for (const StepReport& step : result.output.steps)
        addMissing(status.notes, step.notes);
    if (const RecordedCall* recorded = result.frame.recorded.get())
        status.take = {recorded->chain, recorded->views};

    std::unique_lock lock(mutex_);
    queue_.noteTimes(result.frame.decodeMs, result.output.timings.wallMs, result.output.engine->onGpu);
    wasHurried_ = !result.hasWholeViews() || !result.loweredSteps.empty() ||
                  result.output.firstThatIs(StepState::Pending) != nullptr ||
                  result.output.pinned.firstThatIs(StepState::Pending) != nullptr;
    if (status == status_)
        return;
    const PipelineStatus before = std::exchange(status_, status);
    lock.unlock();
    for (const auto message : {&PipelineStatus::refusal, &PipelineStatus::limit, &PipelineStatus::advice}) {
        if (!(status.*message).empty() && status.*message != before.*message)
            logWarning(status.*message);
    }
    for (const std::string& note : status.notes) {
        if (!contains(before.notes, note))
            logWarning(note);
    }
    options_.onChange();
}

} // namespace kernelcam
