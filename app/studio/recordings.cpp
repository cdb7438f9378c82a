#include "studio/recordings.h"

#include "common/folders.h"
#include "common/log.h"
#include "common/units.h"
#include "record/output_names.h"
#include "record/snapshot.h"
#include "source/frame_list_source.h"

namespace kernelcam {
namespace {

constexpr double secondsAroundAnEvent = 2;

// A file is made only at its first frame, and another recording may take the name meanwhile.
RecordingOptions withDatedName(RecordingOptions options, const RecordingPreferences& preferences,
                               const std::string& ending)
{
    const Path folder = preferences.videosFolder.empty() ? videosFolder() : preferences.videosFolder;
    options.anotherPath = [folder, ending] { return datedPath(folder, ending); };
    options.path = options.anotherPath();
    return options;
}

RecordingOptions logOf(const std::string& table, const RecordingPreferences& preferences)
{
    return withDatedName({.kind = RecordingKind::Rows, .views = {table}}, preferences,
                         " " + table.substr(0, table.find('.')) + ".csv");
}

// Clips of events come with the table that says when and where each was.
std::vector<RecordingOptions> optionsFor(const RecordingPreferences& preferences, const Chain& chain)
{
    const bool each = !preferences.asShown && preferences.content == "each";
    RecordingOptions options{.kind = preferences.format == RecordFormat::Take ? RecordingKind::Take
                                     : preferences.asShown                    ? RecordingKind::AsShown
                                                                              : RecordingKind::Tiles};
    std::string ending = " take.mkv";
    if (!options.isTake()) {
        if (!preferences.when.empty() && !contains(chain.tables(), preferences.when))
            throw Error("It is set to record only while a step finds something, and that step is gone. "
                        "Choose again under When, in the recording options.");
        options.when = preferences.when;
        options.pad = secondsAroundAnEvent;
        ending = std::string(each ? " {view}" : "") + (options.when.empty() ? "" : " clip %03d") +
                 (preferences.format == RecordFormat::Mp4 ? ".mp4" : ".mkv");
        options.canvas = options.kind == RecordingKind::AsShown ? preferences.stageSize : Size{};
        options.views = options.kind == RecordingKind::AsShown || each || preferences.content.empty()
                            ? Views{}
                            : chain.parseViews(preferences.content);
        options.quality =
            preferences.format == RecordFormat::Lossless ? Quality::Lossless : preferences.quality;
        options.burnIn = preferences.burnIn;
    }
    std::vector all{withDatedName(options, preferences, ending)};
    if (!options.when.empty())
        all.push_back(logOf(options.when, preferences));
    return all;
}

bool isRunning(const RecordingStatus& status)
{
    return status.state == RecordingState::Recording || status.state == RecordingState::Paused;
}

} // namespace

void Recordings::toggle(const ChainViews& onScreen)
{
    if (status())
        stop();
    else
        startOrSayWhyNot([&] { return optionsFor(store_.state().recording, onScreen.chain); }, onScreen.views,
                         false);
}

void Recordings::toggleLog(const std::string& table, std::optional<WholeRun> run)
{
    if (isLogging())
        stopLogs();
    else if (run)
        notices_.attempt([&] { replay(logOf(table, store_.state().recording), *std::move(run)); });
    else
        startOrSayWhyNot([&] { return std::vector{logOf(table, store_.state().recording)}; }, {table}, true);
}

void Recordings::startOrSayWhyNot(const std::function<std::vector<RecordingOptions>()>& plan,
                                  const Views& visible, bool isLog)
{
    try {
        const std::vector<RecordingOptions> all = plan();
        for (const RecordingOptions& options : all)
            std::ranges::for_each(checkOutputs(options, visible), prepareFolder);
        for (const RecordingOptions& options : all)
            start(options, isLog);
    } catch (const Error& error) {
        logError(error.what());
        notices_.tell({std::string("Nothing is being recorded. ") + error.what(), true});
        Q_EMIT changed();
    }
}

void Recordings::start(RecordingOptions options, bool isLog)
{
    options.hasVoice = sound_.isOn() && !options.isTake() && !options.isTable();
    // Frames are counted once, however many files they go to.
    const auto recorder = std::make_shared<Recorder>(
        options, isLog || status() ? nullptr : &pipeline_.statistics(), pipeline_.clock(), onProgress_);
    recordings_.push_back(
        {recorder, options.isTake(), isLog,
         options.kind == RecordingKind::AsShown ? stage_.feed(recorder, options.canvas) : recorder});
    if (options.hasVoice)
        sound_.addListener(recorder);
    pipeline_.attach(recordings_.back().attached);
    if (options.isTake())
        pipeline_.restartAll();
    Q_EMIT changed();
}

void Recordings::setPaused(bool paused)
{
    for (const Recording& recording : recordings_) {
        if (!recording.isLog)
            recording.recorder->setPaused(paused);
        if (recording.isTake && !paused)
            pipeline_.restartAll();
    }
    pipeline_.repeat(); // What was tuned meanwhile is shown again, for the recording.
    Q_EMIT changed();
}

void Recordings::stop()
{
    for (const Recording& recording : recordings_) {
        if (!recording.isLog)
            recording.recorder->stop();
    }
    Q_EMIT changed();
}

void Recordings::stopLogs()
{
    for (const Recording& recording : recordings_) {
        if (recording.isLog && !recording.isHistory)
            recording.recorder->stop();
    }
    Q_EMIT changed();
}

bool Recordings::isLogging() const
{
    return std::ranges::any_of(recordings_, [](const Recording& recording) {
        return recording.isLog && !recording.isHistory && isRunning(recording.recorder->status());
    });
}

void Recordings::saveHistory(const ChainViews& onScreen, std::shared_ptr<const CodeTrust> trust)
{
    std::deque<Frame> frames = pipeline_.capture().history();
    if (frames.size() < 2) {
        notices_.tell({"There is nothing to save. Only a live source keeps its last seconds, and --history 0 "
                       "turns that off."});
        return;
    }
    const RecordingPreferences& preferences = store_.state().recording;
    const RecordingOptions options =
        withDatedName({.quality = preferences.quality, .burnIn = preferences.burnIn, .live = false},
                      preferences, " replay.mp4");
    const auto engine = pipeline_.status().engine;
    notices_.attempt([&] {
        replay(options, {{.engine = {.backend = engine && engine->onGpu ? Backend::Auto : Backend::Cpu},
                          .live = false,
                          .trust = std::move(trust)},
                         {onScreen.chain, onScreen.views},
                         openerForFrames(std::move(frames))});
        notices_.tell({"Saving the last seconds as a video…"});
    });
}

void Recordings::replay(const RecordingOptions& options, WholeRun run)
{
    prepareFolder(options.path.parent_path());
    RecordingOptions patient = options;
    patient.live = false;
    run.options.onChange = onProgress_;
    auto pipeline = std::make_unique<Pipeline>(std::move(run.options));
    const auto recorder = std::make_shared<Recorder>(patient, nullptr, pipeline_.clock(), onProgress_);
    pipeline->setRequest(std::move(run.request));
    pipeline->attach(recorder);
    pipeline->open(std::move(run.opener));
    recordings_.push_back({.recorder = recorder,
                           .isTake = false,
                           .isLog = true,
                           .replay = std::move(pipeline),
                           .isHistory = !options.isTable()});
    Q_EMIT changed();
}

void Recordings::stopIfReplayed(const Recording& recording)
{
    if (recording.replay && recording.replay->finished())
        recording.recorder->stop(Recorder::Why::EndOfSource);
}

void Recordings::finishAll()
{
    stop();
    stopLogs();
    for (const Recording& recording : recordings_) {
        for (; recording.replay && isRunning(recording.recorder->status());
             std::this_thread::sleep_for(std::chrono::milliseconds(20)))
            stopIfReplayed(recording);
        recording.recorder->wait();
    }
    if (lastSnapshot_.valid())
        lastSnapshot_.wait();
    update();
}

std::optional<RecordingStatus> Recordings::status() const
{
    std::optional<RecordingStatus> together;
    for (const Recording& recording : recordings_) {
        if (recording.isLog)
            continue;
        const RecordingStatus status = recording.recorder->status();
        if (isRunning(status) && together)
            together->bytes += status.bytes;
        else if (isRunning(status))
            together = status;
    }
    return together;
}

void Recordings::saveSnapshot(SharedResult result)
{
    const Path& chosen = store_.state().recording.picturesFolder;
    const Path folder = chosen.empty() ? picturesFolder() : chosen;

    // They are saved one at a time, so that two in a second do not pick the same name.
    lastSnapshot_ = std::async(std::launch::async, [&notices = notices_, result = std::move(result), folder,
                                                    earlier = lastSnapshot_]() mutable {
        if (earlier.valid())
            std::exchange(earlier, {}).wait();
        try {
            const Path file = kernelcam::saveSnapshot(*std::exchange(result, nullptr), folder);
            notices.tell({"Saved the picture, with its settings inside.", false, file});
        } catch (const std::exception& error) {
            logError(error.what());
            notices.tell({error.what(), true});
        }
    });
}

Notice Recordings::conclude(const Recording& recording)
{
    pipeline_.detach(recording.attached);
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
        return {status.warnings.empty() ? "Nothing was recorded, as no picture came."
                                        : status.warnings.back()};
    std::string text = fmt::format("Saved {}, {}, as {}", clockText(status.seconds), bytesText(status.bytes),
                                   status.encoder);
    text += status.dropped > 0 ? fmt::format(", with {} frames dropped.", status.dropped) : ".";
    logInfo(fmt::format("{} {}", text, link.string()));
    return {text, false, link};
}

void Recordings::update()
{
    if (recordings_.empty())
        return;
    for (auto recording = recordings_.begin(); recording != recordings_.end();) {
        stopIfReplayed(*recording);
        const RecordingStatus status = recording->recorder->status();
        while (recording->warningsTold < status.warnings.size())
            notices_.tell({status.warnings[recording->warningsTold++], true});
        if (status.state == RecordingState::Finished) {
            notices_.tell(conclude(*recording));
            recording = recordings_.erase(recording);
        } else {
            ++recording;
        }
    }
    Q_EMIT changed();
}

} // namespace kernelcam
