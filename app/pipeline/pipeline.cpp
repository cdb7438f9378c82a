#include "pipeline/pipeline.h"

#include "common/log.h"
#include "common/stray_threads.h"
#include "engine/relevance.h"
#include "filters/registry.h"

namespace kernelcam {

using namespace std::chrono_literals;

Pipeline::Pipeline(PipelineOptions options)
    : options_(std::move(options)),
      wishes_{{options_.engine.backend != Backend::Cpu, options_.engine.memory}}, views_(defaultViews()),
      processor_(
          [this] {
              EngineOptions engine = options_.engine;
              if (options_.live)
                  engine.onGpuSettled = [this] { requestRepeat(); };
              return engine;
          }(),
          options_.live),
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

Capture& Pipeline::open(SourceOpener opener, bool loop, bool waitAtStart)
{
    capture_.reset();
    {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(waiting_, std::nullopt))
            statistics_.countDropped(Stage::Pipeline);
    }
    std::erase_if(captureThreads_,
                  [](const auto& thread) { return thread.wait_for(0s) == std::future_status::ready; });
    CaptureListener listener{
        .deliver = [this](Frame frame,
                          const std::stop_token& stop) { return receive(std::move(frame), stop); },
        .skipped = [this] { statistics_.countDropped(Stage::Source); },
        .statusChanged = options_.onChange,
    };
    capture_ = std::make_unique<Capture>(
        std::move(opener),
        CaptureOptions{options_.live, loop, waitAtStart, options_.historyBytes, options_.clock},
        std::move(listener), framePool_,
        captureThreads_.empty() ? std::shared_future<void>() : captureThreads_.back());
    captureThreads_.push_back(capture_->threadEnd());
    return *capture_;
}

bool Pipeline::receive(Frame frame, const std::stop_token& stop)
{
    if (options_.timeLimit && frame.time > 0 && frame.time + instant >= *options_.timeLimit)
        return false;
    std::unique_lock lock(mutex_);
    // A take would not replay exactly with a frame missing.
    if (!options_.live || frame.recorded)
        changed_.wait(lock, stop, [this] { return !waiting_ || stopped_; });
    if (stopped_ || stop.stop_requested())
        return false;
    statistics_.countPassed(Stage::Source);
    statistics_.addDecode(frame.decodeMs);
    if (waiting_) {
        statistics_.countDropped(Stage::Pipeline);
        if (waiting_->continuity == Continuity::Fresh)
            frame.continuity = Continuity::Fresh;
    }
    // While frames keep coming, the next one shows an edit soon enough.
    repeatNotBefore_ = options_.clock->now() + (frame.duration > 0.1 ? 0ms : 120ms);
    waiting_ = std::move(frame);
    const bool wantsMore = ++received_ != options_.frameLimit;
    lock.unlock();
    changed_.notify_all();
    return wantsMore;
}

void Pipeline::edit(const Assignments& edit)
{
    {
        const std::scoped_lock lock(mutex_);
        auto settings = std::make_shared<Settings>(*settings_);
        settings->apply(edit);
        settings_ = std::move(settings);
        for (const Assignment& assignment : edit) {
            std::erase_if(overrides_, [&](const Assignment& earlier) {
                return earlier.param == assignment.param || earlier.value != settings_->value(*earlier.param);
            });
            overrides_.push_back(assignment);
        }
    }
    requestRepeat();
}

void Pipeline::setViews(Views views, Views hidden)
{
    {
        const std::scoped_lock lock(mutex_);
        views_ = std::move(views);
        wishes_.hidden = std::move(hidden);
        viewsOverridden_ = true;
    }
    requestRepeat();
}

void Pipeline::forgetOverrides()
{
    const std::scoped_lock lock(mutex_);
    overrides_.clear();
    viewsOverridden_ = false;
}

Settings Pipeline::settings() const
{
    const std::scoped_lock lock(mutex_);
    return *settings_;
}

Views Pipeline::views() const
{
    const std::scoped_lock lock(mutex_);
    return views_;
}

void Pipeline::wish(const std::function<void(Wishes&)>& change)
{
    {
        const std::scoped_lock lock(mutex_);
        const Wishes before = wishes_;
        change(wishes_);
        if (wishes_ == before)
            return;
    }
    requestRepeat();
}

Wishes Pipeline::wishes() const
{
    const std::scoped_lock lock(mutex_);
    return wishes_;
}

void Pipeline::step(int frames)
{
    capture_->step(frames, anyLooksBack(settings(), views()));
}

void Pipeline::attach(std::shared_ptr<ResultSink> sink)
{
    {
        const std::scoped_lock lock(mutex_);
        sinks_.push_back(std::move(sink));
    }
    requestRepeat();
}

void Pipeline::detach(const std::shared_ptr<ResultSink>& sink)
{
    const std::scoped_lock lock(mutex_);
    std::erase(sinks_, sink);
}

void Pipeline::restartFilters()
{
    {
        const std::scoped_lock lock(mutex_);
        restartWanted_ = true;
    }
    requestRepeat();
}

void Pipeline::requestRepeat()
{
    {
        const std::scoped_lock lock(mutex_);
        repeatWanted_ = current_.has_value();
    }
    changed_.notify_all();
}

bool Pipeline::finished() const
{
    const SourceState state = sourceStatus().state;
    const std::scoped_lock lock(mutex_);
    return !engineFailure_.empty() ||
           ((state == SourceState::Ended || state == SourceState::Failed) && !waiting_ && !busy_);
}

bool Pipeline::isIdle() const
{
    const std::scoped_lock lock(mutex_);
    return !waiting_ && !repeatWanted_ && !busy_;
}

std::string Pipeline::engineFailure() const
{
    const std::scoped_lock lock(mutex_);
    return engineFailure_;
}

std::string Pipeline::refusal() const
{
    const std::scoped_lock lock(mutex_);
    return refusal_;
}

void Pipeline::work(const std::stop_token& stop)
{
    try {
        while (std::optional<Task> task = nextTask(stop))
            run(*std::move(task));
    } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        engineFailure_ = error.what();
        stopped_ = true;
    }
    changed_.notify_all();
    options_.onChange();
}

std::optional<Task> Pipeline::nextTask(const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    const bool wasBusy = std::exchange(busy_, false);
    if (wasBusy && !waiting_ && (!options_.live || options_.frameLimit)) {
        lock.unlock();
        options_.onChange(); // That may have been the last frame.
        lock.lock();
    }
    changed_.wait(lock, stop, [this] { return waiting_ || repeatWanted_; });
    options_.clock->waitUntil(repeatNotBefore_, changed_, lock, stop,
                              [this] { return waiting_.has_value(); });

    // A frame that has been counted is finished even when stopping.
    const bool isNew = waiting_.has_value();
    if (!isNew && (stop.stop_requested() || !current_))
        return std::nullopt;
    const Frame frame = isNew ? *waiting_ : *current_;
    Continuity continuity = isNew ? frame.continuity : Continuity::Repeat;
    const bool isReplayed = isNew && frame.recorded && continuity == Continuity::Next;
    if (isReplayed)
        continuity = frame.recorded->continuity;
    if (!current_ || current_->image.layout.size() != frame.image.layout.size())
        continuity = Continuity::Fresh;
    if (isNew && (!isReplayed || continuity != Continuity::Repeat))
        notePrevious(frame, continuity);
    if (std::exchange(restartWanted_, false))
        continuity = Continuity::Fresh;

    if (frame.recorded) {
        auto settings = std::make_shared<Settings>(frame.recorded->settings);
        settings->apply(overrides_);
        settings_ = std::move(settings);
        if (!viewsOverridden_ && !frame.recorded->views.empty())
            views_ = frame.recorded->views;
    }
    Wishes wishes = wishes_;
    if (frame.recorded && !viewsOverridden_)
        wishes.hidden = frame.recorded->hidden;
    current_ = frame;
    waiting_.reset();
    repeatWanted_ = false;
    busy_ = true;
    changed_.notify_all();
    return Task{
        {frame, settings_, views_, continuity, isNew, isNew ? frame.arrivedAt : options_.clock->now()},
        continuity == Continuity::Fresh ? std::nullopt : previous_,
        continuity == Continuity::Repeat && !isReplayed,
        std::move(wishes),
        sinks_};
}

void Pipeline::notePrevious(const Frame& frame, Continuity continuity)
{
    if (continuity == Continuity::LeadIn)
        previous_ = frame;
    else if (frame.previous)
        previous_ = *frame.previous;
    else if (continuity != Continuity::Fresh && current_ && current_->time < frame.time)
        previous_ = current_;
    else
        previous_.reset();
    if (previous_)
        previous_->previous.reset();
}

void Pipeline::run(Task task)
{
    const SharedResult result = processor_.process(task);
    if (task.result.isNewFrame)
        statistics_.countPassed(Stage::Pipeline);
    if (!result)
        return;
    statistics_.addResult(*result);

    const std::vector<Readout>& readouts = result->output.report.readouts;
    const auto refused = std::ranges::find_if(readouts, &Readout::isRefusal);
    if (const std::string text = refused == readouts.end() ? "" : refused->text; text != refusal()) {
        if (!text.empty())
            logWarning(text);
        const std::scoped_lock lock(mutex_);
        refusal_ = text;
    }
    for (const auto& sink : task.sinks)
        sink->consume(result);
}

} // namespace kernelcam
