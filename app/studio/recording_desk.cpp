#include "studio/recording_desk.h"

#include "common/folders.h"
#include "common/log.h"
#include "common/units.h"
#include "filters/registry.h"
#include "record/output_names.h"
#include "record/snapshot.h"

namespace kernelcam {
namespace {

RecordingOptions optionsFor(const RecordingPreferences& preferences)
{
    const Path folder = preferences.videosFolder.empty() ? videosFolder() : preferences.videosFolder;
    const bool each = preferences.content == "each";
    RecordingOptions options{.isTake = preferences.format == RecordFormat::Take};
    std::string ending = " take.mkv";
    if (!options.isTake) {
        ending =
            std::string(each ? " {view}" : "") + (preferences.format == RecordFormat::Mp4 ? ".mp4" : ".mkv");
        options.views = each || preferences.content.empty() ? Views{} : Views{&findView(preferences.content)};
        options.quality =
            preferences.format == RecordFormat::Lossless ? Quality::Lossless : preferences.quality;
        options.burnIn = preferences.burnIn;
    }
    // A file is made only at its first frame, and another recording may take the name meanwhile.
    options.anotherPath = [folder, ending] { return datedPath(folder, ending); };
    options.path = options.anotherPath();
    return options;
}

bool isRunning(const RecordingStatus& status)
{
    return status.state == RecordingState::Recording || status.state == RecordingState::Paused;
}

} // namespace

void RecordingDesk::start(const RecordingPreferences& preferences)
{
    const RecordingOptions options = optionsFor(preferences);
    checkOutputs(options, pipeline_.views(), {});
    start(options);
}

void RecordingDesk::start(const RecordingOptions& options)
{
    // Frames are counted once, however many files they go to.
    const auto recorder =
        std::make_shared<Recorder>(options, status() ? nullptr : &pipeline_.statistics(), pipeline_.clock());
    recordings_.push_back({recorder, options.isTake});
    pipeline_.attach(recorder);
    if (options.isTake)
        pipeline_.restartFilters();
}

void RecordingDesk::setPaused(bool paused)
{
    for (const Recording& recording : recordings_) {
        recording.recorder->setPaused(paused);
        if (recording.isTake && !paused)
            pipeline_.restartFilters();
    }
    pipeline_.edit({}); // What was tuned meanwhile is shown again, for the recording.
}

void RecordingDesk::stop()
{
    for (const Recording& recording : recordings_)
        recording.recorder->stop();
}

void RecordingDesk::finishAll()
{
    stop();
    for (const Recording& recording : recordings_)
        recording.recorder->wait();
    for (const auto& snapshot : snapshots_)
        snapshot.wait();
    takeNotices();
}

std::optional<RecordingStatus> RecordingDesk::status() const
{
    std::optional<RecordingStatus> together;
    for (const Recording& recording : recordings_) {
        const RecordingStatus status = recording.recorder->status();
        if (isRunning(status) && together)
            together->bytes += status.bytes;
        else if (isRunning(status))
            together = status;
    }
    return together;
}

void RecordingDesk::saveSnapshot(SharedResult result, const RecordingPreferences& preferences)
{
    const Path folder = preferences.picturesFolder.empty() ? picturesFolder() : preferences.picturesFolder;
    // One at a time, so that two in a second do not pick the same name.
    auto earlier = snapshots_.empty() ? std::shared_future<Notice>() : snapshots_.back();
    snapshots_.emplace_back(
        std::async(std::launch::async, [result = std::move(result), folder, earlier]() mutable -> Notice {
            if (earlier.valid())
                std::exchange(earlier, {}).wait();
            try {
                return {"Saved the picture, with its settings inside.", false,
                        kernelcam::saveSnapshot(*result, folder)};
            } catch (const std::exception& error) {
                logError(error.what());
                return {error.what(), true};
            }
        }));
}

Notice RecordingDesk::conclude(const Recording& recording)
{
    pipeline_.detach(recording.recorder);
    const RecordingStatus status = recording.recorder->status();
    Path link;
    if (!status.files.empty())
        link = status.files.size() == 1 ? status.files.front() : status.files.front().parent_path();
    if (!status.failure.empty()) {
        anyFailed_ = true;
        logError(status.failure);
        return {status.failure, true, link};
    }
    if (link.empty())
        return {"Nothing was recorded, as no picture came."};
    std::string text = fmt::format("Saved {}, {}, as {}", clockText(status.seconds), bytesText(status.bytes),
                                   status.encoder);
    text += status.dropped > 0 ? fmt::format(", with {} frames dropped.", status.dropped) : ".";
    logInfo(fmt::format("{} {}", text, link.string()));
    return {text, false, link};
}

std::vector<Notice> RecordingDesk::takeNotices()
{
    std::vector<Notice> notices;
    for (auto recording = recordings_.begin(); recording != recordings_.end();) {
        const RecordingStatus status = recording->recorder->status();
        if (!status.warning.empty() && !std::exchange(recording->warned, true))
            notices.push_back({status.warning, true});
        if (status.state == RecordingState::Finished) {
            notices.push_back(conclude(*recording));
            recording = recordings_.erase(recording);
        } else {
            ++recording;
        }
    }
    while (!snapshots_.empty() &&
           snapshots_.front().wait_for(SteadyClock::duration::zero()) == std::future_status::ready) {
        notices.push_back(snapshots_.front().get());
        snapshots_.pop_front();
    }
    return notices;
}

} // namespace kernelcam
