#include "studio/studio.h"

#include "cli/run.h"
#include "common/log.h"
#include "source/scene/scene_source.h"

namespace kernelcam {
namespace {

SavedState loadStateNoting(std::vector<Notice>& notices)
{
    std::string notice;
    SavedState state = loadState(savedStatePath(), notice);
    if (!notice.empty()) {
        logWarning(notice);
        notices.push_back({notice, true});
    }
    return state;
}

} // namespace

Studio::Studio(CommandLine line, SharedClock clock)
    : line_(std::move(line)), state_(loadStateNoting(notices_)), stateOnDisk_(state_),
      source_(chooseFirstSource()), pipeline_({.engine = line_.engine,
                                               .frameLimit = line_.frames,
                                               .historyBytes = line_.historyMib << 20,
                                               .clock = std::move(clock)}),
      desk_(pipeline_), arrangement_(pipeline_, state_.layout), tuner_(pipeline_, arrangement_)
{
    pipeline_.edit(Settings().editTowards(state_.settings));
    arrangement_.showAll();
    pipeline_.forgetOverrides(); // A take's own settings win over those that were merely remembered.
    applySettings(line_, pipeline_);
    arrangement_.followPipeline();

    CommandLine withViews = line_;
    withViews.views = pipeline_.views();
    checkOutputsOf(withViews, source_);
}

SourceSpec Studio::chooseFirstSource()
{
    if (line_.source)
        return resolveSource(*line_.source, line_.mode);
    try {
        if (!state_.lastSource.empty())
            return resolveSource(state_.lastSource, line_.mode);
    } catch (const Error& error) {
        logInfo(error.what());
    }
    if (const std::vector<CameraInfo> cameras = listCameras(); !cameras.empty())
        return {SourceKind::Camera, cameras.front().path.string(), line_.mode};
    isFallback_ = true;
    notices_.push_back(
        {"No camera was found, so this is the demo scene. Plug one in, or drop a video or an image here."});
    logWarning("No camera was found, so the demo scene is playing.");
    return resolveSource(demoSceneName, line_.mode);
}

void Studio::start()
{
    for (const RecordingOptions& output : line_.outputs)
        desk_.start(output);
    play(source_, !isScripted());
}

void Studio::stop()
{
    pipeline_.stop();
    desk_.finishAll();
    noteSource(pipeline_.sourceStatus());
    saveIfChanged();
}

void Studio::play(SourceSpec source, bool waitIfUnavailable)
{
    source.remembered = state_.cameras;
    source_ = std::move(source);
    noted_ = {};
    pipeline_.open(openerFor(source_), state_.loop, waitIfUnavailable);
}

void Studio::open(const std::string& name)
{
    attempt([&] {
        // A listed camera is found without waking the others, which would hold up the window.
        const std::vector<CameraInfo> listed = cameras();
        const auto camera = std::ranges::find(listed, name, &CameraInfo::id);
        SourceSpec source = resolveSource(camera == listed.end() ? name : camera->path.string());
        isFallback_ = false;
        pipeline_.forgetOverrides();
        play(std::move(source));
    });
}

void Studio::attempt(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        logError(error.what());
        notices_.push_back({error.what(), true});
    }
}

void Studio::cancelOpening()
{
    const bool canGoBack = lastPlayed_ && lastPlayed_->location != source_.location;
    isFallback_ = !canGoBack;
    play(canGoBack ? *lastPlayed_ : resolveSource(demoSceneName));
}

void Studio::setMode(const Mode& mode)
{
    const SourceInfo info = pipeline_.sourceStatus().info;
    if (info.kind == SourceKind::Camera)
        state_.cameras[info.cameraId].mode = mode;
    play({source_.kind, info.kind == SourceKind::Camera ? info.name : source_.location, mode});
}

void Studio::setLoop(bool loop)
{
    state_.loop = loop;
    pipeline_.capture().setLoop(loop);
}

void Studio::setCameraControls(const ControlValues& values)
{
    ControlValues& remembered = state_.cameras[pipeline_.sourceStatus().info.cameraId].controls;
    for (const auto& [id, value] : values)
        remembered[id] = value;
    pipeline_.capture().setControls(values);
}

void Studio::resetCameraControls()
{
    const SourceInfo info = pipeline_.sourceStatus().info;
    ControlValues defaults;
    for (const CameraControl& control : info.controls)
        defaults[control.id] = control.defaultValue;
    state_.cameras[info.cameraId].controls.clear();
    pipeline_.capture().setControls(defaults);
}

void Studio::toggleRecording()
{
    try {
        if (desk_.status())
            desk_.stop();
        else
            desk_.start(state_.recording);
    } catch (const Error& error) {
        logError(error.what());
        notices_.push_back({std::string("Nothing is being recorded. ") + error.what(), true});
    }
}

std::vector<Notice> Studio::poll()
{
    noteSource(pipeline_.sourceStatus());
    arrangement_.followPipeline();
    if (const std::string refusal = pipeline_.refusal();
        std::exchange(notedRefusal_, refusal) != refusal && !refusal.empty())
        notices_.push_back({refusal, true});
    if (clock().now() - savedAt_ > std::chrono::seconds(2))
        saveIfChanged();
    std::ranges::move(desk_.takeNotices(), std::back_inserter(notices_));
    return std::exchange(notices_, {});
}

void Studio::noteSource(const SourceStatus& status)
{
    if (!status.info.name.empty() && noted_.info.name.empty()) {
        lastPlayed_ = source_;
        if (!isFallback_)
            state_.remember(status.info);
    }
    if (status.notice != noted_.notice)
        notices_.push_back({status.notice, true});
    if (status.state == SourceState::Failed && noted_.state != SourceState::Failed && !isScripted())
        logError(status.problem);
    noted_ = status;
}

void Studio::saveIfChanged()
{
    state_.settings = pipeline_.settings();
    if (state_ == stateOnDisk_)
        return;
    stateOnDisk_ = state_;
    savedAt_ = clock().now();
    try {
        saveState(savedStatePath(), state_);
    } catch (const Error& error) {
        logWarning(std::string("Nothing will be remembered for next time. ") + error.what());
    }
}

bool Studio::isOver() const
{
    return !pipeline_.engineFailure().empty() || (line_.frames && pipeline_.finished()) ||
           (isScripted() && pipeline_.sourceStatus().state == SourceState::Failed);
}

} // namespace kernelcam
