#include "record/recorder.h"

#include "common/footprint.h"
#include "common/log.h"
#include "core/text.h"
#include "record/output_names.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

// A standing picture is written again this often, so that its time is on disk too.
constexpr std::chrono::milliseconds repeatEvery{400};

// What is queued is lost if the program is killed, so the queue is short in time and in bytes.
constexpr double longestQueueSeconds = 0.55;
constexpr std::size_t largestQueueBytes = std::size_t{512} << 20;
constexpr std::size_t patientQueueLength = 4;

// Trying NVENC alone can take a second.
constexpr double longestStartUpSeconds = 3;

std::size_t bytesHeldBy(const Result& result)
{
    std::size_t bytes = paddedByteCount(result.frame.image.layout);
    for (const ViewImage& view : result.output.views)
        bytes += paddedByteCount(view.image.layout);
    return bytes;
}

} // namespace

Recorder::Recorder(RecordingOptions options, Statistics* statistics, SharedClock clock)
    : options_(std::move(options)), statistics_(statistics), clock_(std::move(clock)), views_(options_.views),
      startUpSeconds_(longestStartUpSeconds), awaitingRestart_(options_.isTake), worker_([this] { work(); })
{
}

Recorder::~Recorder()
{
    stop();
}

Views Recorder::extraViews() const
{
    Views views = recordedViews();
    if (!options_.live && outputFormatOf(options_.path) == OutputFormat::Flo)
        views.push_back(views.front()->numbers);
    return views;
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
    if (views_.empty() && wantsFilePerView(options_.path))
        views_ = result.visible;
    // One that was under way when the recording began may lack a view.
    return std::ranges::all_of(views_,
                               [&](const View* view) { return result.output.find(*view) != nullptr; });
}

bool Recorder::makeRoom(std::unique_lock<std::mutex>& lock, const Result& result)
{
    if (!options_.live) {
        changed_.wait(lock, [this] {
            return queue_.size() < patientQueueLength || status_.state != RecordingState::Recording;
        });
        return status_.state == RecordingState::Recording;
    }
    const double oldest = timeAt(result.moment) - startUpSeconds_ - longestQueueSeconds;
    // The second is the one to go, so that a recording keeps the frame that it starts with.
    while (queue_.size() > 1 &&
           (queue_[1].time < oldest || queue_.size() * bytesHeldBy(result) > largestQueueBytes)) {
        if (options_.isTake) {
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

void Recorder::consume(const SharedResult& result)
{
    std::unique_lock lock(mutex_);
    if (!admits(*result))
        return;
    if (!latest_)
        origin_ = result->moment;
    if (!makeRoom(lock, *result))
        return;
    const double time = options_.live ? timeAt(result->moment) : result->frame.time;
    constexpr double finestStep = 0.001; // Matroska's.
    latest_ = {result, latest_ && options_.live ? std::max(time, latest_->time + finestStep) : time};
    queue_.push_back(*latest_);
    changed_.notify_all();
}

double Recorder::timeAt(TimePoint moment) const
{
    return std::chrono::duration<double>(moment - origin_).count();
}

void Recorder::setPaused(bool paused)
{
    const std::scoped_lock lock(mutex_);
    if (paused && status_.state == RecordingState::Recording) {
        status_.state = RecordingState::Paused;
        pausedAt_ = clock_->now();
    } else if (!paused && status_.state == RecordingState::Paused) {
        status_.state = RecordingState::Recording;
        origin_ += clock_->now() - pausedAt_;
        awaitingRestart_ = options_.isTake;
    }
    changed_.notify_all();
}

void Recorder::stop(bool atEndOfSource)
{
    const std::scoped_lock lock(mutex_);
    if (status_.state == RecordingState::Recording)
        ending_.ofTheSource = atEndOfSource;
    beginFinishing();
}

void Recorder::beginFinishing(std::string failure)
{
    if (status_.failure.empty())
        status_.failure = std::move(failure);
    if (status_.state == RecordingState::Finishing || status_.state == RecordingState::Finished)
        return;
    if (latest_ && options_.live)
        ending_.time = timeAt(status_.state == RecordingState::Paused ? pausedAt_ : clock_->now());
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
            ending_.time = status_.seconds;
            queue_.clear();
        }
    };
    attempt([this] {
        SharedResult previous;
        while (const std::optional<Item> item = nextItem())
            write(*item, std::exchange(previous, item->result) == item->result);
    });
    // Each is tried, since a failure in one file says nothing about the others.
    std::uint64_t bytes = 0;
    for (const auto& writer : writers_) {
        attempt([&] { writer->finish(ending_); });
        bytes += writer->bytesWritten();
    }
    writers_.clear();
    releaseFreedMemory();

    const std::scoped_lock lock(mutex_);
    latest_.reset();
    status_.bytes = bytes;
    status_.seconds = ending_.time;
    status_.state = RecordingState::Finished;
    changed_.notify_all();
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
            latest_->time = std::max(latest_->time, timeAt(clock_->now()));
            return latest_;
        }
    }
    Item item = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    return item;
}

void Recorder::openWriters(const Result& first)
{
    auto* make = options_.isTake                          ? makeTakeWriter
                 : isVideo(outputFormatOf(options_.path)) ? makeVideoWriter
                                                          : makeImageWriter;
    const bool perView = wantsFilePerView(options_.path);
    const Views views = recordedViews();

    for (Path path = options_.path; writers_.size() < (perView ? views.size() : 1);) {
        RecordingOptions file = options_;
        file.views = perView ? Views{views[writers_.size()]} : views;
        file.path = perView ? pathForView(path, *file.views.front()) : path;
        prepareFolder(file.path.parent_path());
        try {
            writers_.push_back(make({file, first}));
            const std::scoped_lock lock(mutex_);
            status_.files.push_back(file.path);
        } catch (const FileExists&) {
            if (!options_.anotherPath)
                throw;
            path = options_.anotherPath();
        }
    }
}

void Recorder::write(const Item& item, bool isRepeat)
{
    const bool isFirst = writers_.empty();
    if (isFirst)
        openWriters(*item.result);
    std::uint64_t bytes = 0;
    for (const auto& writer : writers_) {
        writer->write(item.result, item.time);
        bytes += writer->bytesWritten();
    }
    if (statistics_ != nullptr && !isRepeat)
        statistics_->countPassed(Stage::Recorder);

    std::unique_lock lock(mutex_);
    if (isFirst) {
        status_.encoder = writers_.front()->encoderName();
        startUpSeconds_ = timeAt(clock_->now());
    }
    if (queue_.empty() || item.time > 2 * longestStartUpSeconds)
        startUpSeconds_ = 0;
    status_.seconds = item.time + item.result->frame.duration;
    const std::uint64_t growth = bytes - std::exchange(status_.bytes, bytes);
    lock.unlock();
    watchDisk(bytes, growth, item.time);
}

// Stops while there is still room to close the files, and for the rest of the system to work.
void Recorder::watchDisk(std::uint64_t bytes, std::uint64_t growth, double seconds)
{
    const Path folder = std::filesystem::absolute(status().files.front()).parent_path();
    std::error_code error;
    const std::filesystem::space_info disk = options_.diskSpace(folder, error);
    if (error || disk.capacity == 0)
        return;
    largestGrowth_ = std::max(largestGrowth_, growth);
    const std::uint64_t reserve = std::min<std::uint64_t>(disk.capacity / 20, 200 << 20) + 2 * largestGrowth_;
    const auto aMinute = static_cast<std::uint64_t>(
        options_.live ? 60 * static_cast<double>(bytes) / std::max(seconds, 1.0) : 0);
    if (disk.available < 3 * reserve + aMinute && status().warning.empty()) {
        const std::string warning =
            fmt::format("The disk of {} is low on space: {} MB are left. The recording will "
                        "stop before it is full.",
                        inQuotes(folder.string()), disk.available / 1000000);
        logWarning(warning);
        const std::scoped_lock lock(mutex_);
        status_.warning = warning;
    }
    if (disk.available < reserve) {
        throw Error(
            fmt::format("The recording stopped, because the disk of {} is nearly full. What was recorded is "
                        "kept. Free some space.",
                        inQuotes(folder.string())));
    }
}

} // namespace kernelcam
