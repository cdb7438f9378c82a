#include "record/recorder.h"

#include "base/text.h"
#include "common/footprint.h"
#include "common/log.h"
#include "painter/look.h"
#include "record/output_names.h"
#include "sound/voice_track.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

// A picture that stands still is written again this often, so that the time which passes is on disk too.
constexpr std::chrono::milliseconds repeatEvery{400};

// What is queued is lost if the program is killed, so the queue is short in time and in bytes.
constexpr double longestQueueSeconds = 0.55;
constexpr std::size_t largestQueueBytes = std::size_t{512} << 20;
constexpr std::size_t patientQueueLength = 4;

// Trying NVENC alone can take a second.
constexpr double longestStartUpSeconds = 3;

} // namespace

Recorder::Recorder(RecordingOptions options, Statistics* statistics, SharedClock clock,
                   std::function<void()> onChange)
    : options_(std::move(options)), statistics_(statistics), clock_(std::move(clock)),
      onChange_(std::move(onChange)), disk_(options_), cutter_(options_), views_(options_.views),
      subject_(makeSubject(options_)), time_(clock_), startUpSeconds_(longestStartUpSeconds),
      awaitingRestart_(subject_->isReplayed()), worker_([this] { work(); })
{
    if (options_.burnIn != BurnIn{})
        prepareFonts();
}

Recorder::~Recorder()
{
    stop();
}

Views Recorder::extraViews(const Chain& chain) const
{
    const Views pictures = chain.existing(recordedViews());
    Views views = pictures;
    addMissing(views, chain.existing({options_.when}));
    for (const std::string& name : outputFormatOf(options_) == OutputFormat::Flo ? pictures : Views()) {
        if (const auto [step, view] = chain.view(name); view->numbers != nullptr)
            views.push_back(step->nameOf(*view->numbers));
    }
    return views;
}

std::vector<Rendering> Recorder::renderings(const Result& upcoming)
{
    const std::scoped_lock lock(mutex_);
    return status_.state == RecordingState::Recording ? subject_->renderings(upcoming, views_)
                                                      : std::vector<Rendering>();
}

bool Recorder::needsWholeViews() const
{
    const std::scoped_lock lock(mutex_);
    return subject_->needsWholeViews();
}

// The queue must not hold on to pictures that are for others. Their pools would grow, and pinning the new
// memory stalls a frame.
SharedResult Recorder::ownPartOf(const Result& result) const
{
    auto own = std::make_shared<Result>(result);
    std::erase_if(own->rendered, [this](const Rendered& rendered) { return rendered.sink != this; });
    if (!own->rendered.empty()) {
        own->output.views.clear();
        own->frame.image = {{result.frame.image.layout}};
    }
    return own;
}

Views Recorder::recordedViews() const
{
    const std::scoped_lock lock(mutex_);
    return views_;
}

bool Recorder::admits(const Result& result)
{
    if (status_.state != RecordingState::Recording ||
        (awaitingRestart_ && result.continuity != Continuity::Fresh))
        return false;
    awaitingRestart_ = false;
    if (views_.empty() && wantsFilePerView(options_))
        views_ = result.visible;
    Views needed = views_;
    if (!options_.when.empty())
        needed.push_back(options_.when);
    for (const std::string& view : needed) {
        if (!result.chain.findView(view))
            warn(fmt::format("The chain has no view {} just now, so no frames are recorded until it has one.",
                             inQuotes(view)));
    }
    if (statistics_ != nullptr && result.chain.existing(needed) != needed)
        statistics_->countDropped(Stage::Recorder);
    return subject_->isIn(result, views_) && (options_.when.empty() || result.has(options_.when));
}

// The mutex must be held.
void Recorder::warn(const std::string& warning)
{
    if (warning.empty() || contains(status_.warnings, warning))
        return;
    logWarning(warning);
    status_.warnings.push_back(warning);
    onChange_();
}

bool Recorder::makeRoom(std::unique_lock<std::mutex>& lock, const Result& result)
{
    if (!options_.live) {
        changed_.wait(lock, [this] {
            return queue_.size() < patientQueueLength || status_.state != RecordingState::Recording;
        });
        return status_.state == RecordingState::Recording;
    }
    // An event's margin is encoded all at once, and the quiet after the event makes up for that. So only
    // memory limits its queue.
    const bool hasEvents = !options_.when.empty();
    const double oldest = hasEvents ? 0 : time_.timeAt(result.moment) - startUpSeconds_ - longestQueueSeconds;

    // The second frame in the queue is the one that is dropped, so that a recording keeps the frame that it
    // starts with.
    while (queue_.size() > 1 && (queue_[1].time < oldest || queue_.size() * bytesHeldBy(result) >
                                                                largestQueueBytes * (hasEvents ? 4 : 1))) {
        if (subject_->isReplayed()) {
            beginFinishing(
                "The take stopped, because the disk or the processor cannot keep up, and a take skips no "
                "frames. Use a smaller mode, MJPG, or a faster disk.");
            ending_.time = latest_ ? latest_->time + latest_->result->frame.duration : 0;
            return false;
        }
        queue_.erase(queue_.begin() + 1);
        ++status_.dropped;
        if (statistics_ != nullptr)
            statistics_->countDropped(Stage::Recorder);
    }
    return true;
}

void Recorder::consume(const SharedResult& shared)
{
    const SharedResult result = shared->stage ? shared : ownPartOf(*shared);
    std::unique_lock lock(mutex_);
    if (!admits(*result))
        return;
    if (!latest_)
        time_.startAt(result->moment);
    if (!makeRoom(lock, *result))
        return;
    const double time = options_.live ? time_.timeAt(result->moment) : result->frame.time;
    constexpr double finestStep = 0.001; // This is Matroska's unit of time.
    latest_ = {result, latest_ && options_.live ? std::max(time, latest_->time + finestStep) : time};
    queue_.push_back(*latest_);
    changed_.notify_all();
}

void Recorder::hear(std::span<const float> samples, TimePoint start)
{
    const std::scoped_lock lock(mutex_);
    if (options_.hasVoice && latest_ && status_.state == RecordingState::Recording)
        heard_.emplace_back(std::vector(samples.begin(), samples.end()), time_.timeAt(start));
}

void Recorder::passOnHeard()
{
    std::unique_lock lock(mutex_);
    const auto heard = std::exchange(heard_, {});
    lock.unlock();
    for (const auto& [samples, time] : heard)
        voice_->add(samples, time);
}

void Recorder::setPaused(bool paused)
{
    const std::scoped_lock lock(mutex_);
    if (paused && status_.state == RecordingState::Recording) {
        status_.state = RecordingState::Paused;
        time_.pause();
    } else if (!paused && status_.state == RecordingState::Paused) {
        status_.state = RecordingState::Recording;
        time_.resume();
        awaitingRestart_ = subject_->isReplayed();
    }
    changed_.notify_all();
}

void Recorder::stop(Why why)
{
    const std::scoped_lock lock(mutex_);
    if (status_.state == RecordingState::Recording) {
        ending_.ofTheSource = why == Why::EndOfSource;
        ending_.hasFailed = why == Why::Failure;
    }
    beginFinishing();
}

void Recorder::beginFinishing(std::string failure)
{
    if (status_.failure.empty())
        status_.failure = std::move(failure);
    if (status_.state == RecordingState::Finishing || status_.state == RecordingState::Finished)
        return;
    if (latest_ && options_.live)
        ending_.time = time_.now();
    else if (latest_)
        ending_.time = latest_->time + latest_->result->frame.duration;
    status_.state = RecordingState::Finishing;
    changed_.notify_all();
}

void Recorder::wait()
{
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return status_.state == RecordingState::Finished; });
}

RecordingStatus Recorder::status() const
{
    const std::scoped_lock lock(mutex_);
    return status_;
}

void Recorder::work()
{
    const auto attempt = [this](const auto& action) {
        try {
            action();
        } catch (const std::exception& error) {
            const std::scoped_lock lock(mutex_);
            beginFinishing(error.what());
            ending_.hasFailed = true;
            queue_.clear();
        }
    };
    attempt([this] {
        if (options_.hasVoice)
            voice_ = std::make_unique<VoiceTrack>();
        while (const std::optional<Item> item = nextItem())
            handle(*item);
        if (voice_) {
            passOnHeard();
            const auto rest = voice_->finish(ending_.time);
            for (const auto& writer : files_.writers())
                writer->addVoice(*rest, cutSeconds_, 0);
        }
    });
    attempt([this] {
        const bool endsWithLastFrame = ending_.hasFailed || !options_.when.empty();
        closeFiles({endsWithLastFrame ? fileSeconds_ : ending_.time - options_.start, ending_.hasFailed,
                    ending_.ofTheSource && options_.when.empty()});
        files_.reportStaleClips(lossReporter());
    });
    const std::uint64_t bytes = files_.bytesWritten();
    const std::vector<Path> files = files_.files();
    cutter_ = Cutter(options_); // It may still hold frames.
    lastWritten_.reset();
    releaseFreedMemory();

    const std::scoped_lock lock(mutex_);
    const bool hadFrames = std::exchange(latest_, std::nullopt).has_value();
    status_.files = files;
    status_.bytes = bytes;
    status_.seconds = closedSeconds_;
    if (files.empty() && hadFrames && !options_.when.empty() && status_.failure.empty())
        warn(fmt::format("Nothing was recorded, as the step {} found nothing.",
                         inQuotes(options_.when.substr(0, options_.when.find('.')))));
    status_.state = RecordingState::Finished;
    changed_.notify_all();
    onChange_();
}

std::optional<Recorder::Item> Recorder::nextItem()
{
    std::unique_lock lock(mutex_);
    while (queue_.empty()) {
        if (status_.state == RecordingState::Finishing)
            return std::nullopt;
        if (!options_.live || !latest_ || status_.state == RecordingState::Paused) {
            changed_.wait(lock);
        } else if (!clock_->waitUntil(clock_->now() + repeatEvery, changed_, lock, std::stop_token(), [this] {
                       return !queue_.empty() || status_.state != RecordingState::Recording;
                   })) {
            latest_->time = std::max(latest_->time, time_.now());
            return latest_;
        }
    }
    Item item = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    return item;
}

LossReporter Recorder::lossReporter()
{
    return [this](Loss loss, std::uint64_t count, const std::string& message) {
        if (statistics_ != nullptr && count > 0)
            statistics_->countLoss(loss, count);
        const std::scoped_lock lock(mutex_);
        warn(message);
    };
}

void Recorder::closeFiles(Ending ending)
{
    if (files_.isOpen())
        closedSeconds_ += ending.time;
    files_.close(ending);
}

void Recorder::handle(const Item& item)
{
    const bool opensFiles = !files_.isOpen();
    passOnHeard();
    const std::deque<Cutter::Cue> cues =
        cutter_.admit(item.result, item.time, voice_ ? voice_->takeUpTo(item.time) : nullptr);
    for (const Cutter::Cue& cue : cues)
        write(cue);
    if (cutter_.isBetweenClips())
        closeFiles({fileSeconds_});

    std::unique_lock lock(mutex_);
    if (cutter_.isShortOfMemory())
        warn("The margin before each event is shorter than was asked for, as its frames would take over 2 "
             "GiB.");
    // Opening an encoder holds the queue up.
    if (queue_.empty() || item.time > 2 * longestStartUpSeconds)
        startUpSeconds_ = 0;
    else if (opensFiles)
        startUpSeconds_ = time_.now();
    if (cues.empty())
        return;
    status_.seconds = closedSeconds_ + (files_.isOpen() ? fileSeconds_ : 0);
    status_.bytes = files_.bytesWritten();
    onChange_();
    if (options_.path == standardOutputName)
        return;

    const RecordingStatus sofar = {.seconds = status_.seconds, .bytes = status_.bytes};
    lock.unlock();
    const std::string lowSpace = disk_.check(files_.latestFile(), sofar.bytes, sofar.seconds);
    lock.lock();
    warn(lowSpace);
}

void Recorder::write(const Cutter::Cue& cue)
{
    const Frame& frame = cue.result->frame;
    const SharedResult previous = std::exchange(lastWritten_, cue.result);
    const bool isNextStill = options_.namesEachStill && previous && previous->frame.file && frame.file &&
                             *previous->frame.file != *frame.file;
    if (cue.startsClip || isNextStill)
        closeFiles({fileSeconds_});
    const bool opensFiles = !files_.isOpen();
    if (opensFiles) {
        RecordingOptions options = options_;
        options.canvas = [this] {
            const std::scoped_lock lock(mutex_);
            return subject_->canvas();
        }();
        options.voice = voice_ ? voice_->soundtrack() : nullptr;
        files_.open(options, recordedViews(), *cue.result, lossReporter());
    }
    for (const auto& writer : files_.writers()) {
        if (cue.voice)
            writer->addVoice(*cue.voice, cue.recordingTime, cue.time);
        writer->write(cue.result, cue.time);
    }
    cutSeconds_ = cue.recordingTime - cue.time;
    fileSeconds_ = cue.time + frame.duration;
    if (statistics_ != nullptr && previous != cue.result)
        statistics_->countPassed(Stage::Recorder);

    if (opensFiles) {
        const std::scoped_lock lock(mutex_);
        status_.files = files_.files();
        status_.encoder = files_.writers().front()->encoderName();
    }
}

} // namespace kernelcam
