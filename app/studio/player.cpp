#include "studio/player.h"

#include "common/log.h"
#include "source/scene/scene_source.h"
#include <algorithm>
#include <utility>

namespace kernelcam {

Player::Player(const RunOptions& options, Pipeline& pipeline, StateStore& store, Notices& notices)
    : options_(options), pipeline_(pipeline), store_(store), notices_(notices), source_(chooseFirstSource()),
      watcher_([this] { QMetaObject::invokeMethod(this, &Player::camerasChanged, Qt::QueuedConnection); })
{
}

SourceSpec Player::sourceOfSlide(const std::string& name) const
{
    if (name != anyCamera)
        return resolveSource(name, name.starts_with("scene:") ? options_.mode : Mode{});
    if (options_.source)
        return resolveSource(*options_.source, options_.mode);
    const std::vector<CameraInfo> cameras = listCameras();
    const auto usual = std::ranges::find_if(
        cameras, [this](const CameraInfo& camera) { return camera.isKnownAs(store_.state().lastSource); });
    return resolveSource(cameras.empty() ? std::string(demoSceneName)
                                         : (usual == cameras.end() ? cameras.front() : *usual).path.string(),
                         options_.mode);
}

SourceSpec Player::chooseFirstSource()
{
    if (const auto& first = options_.slides.empty() ? std::nullopt : options_.slides.front().source) {
        isOfSlide_ = true;
        return sourceOfSlide(*first);
    }
    if (options_.source) {
        SourceSpec source = resolveSource(*options_.source, options_.mode);
        source.start = options_.start;
        return source;
    }
    try {
        if (!store_.state().lastSource.empty())
            return resolveSource(store_.state().lastSource, options_.mode);
    } catch (const Error& error) {
        logInfo(error.what());
    }
    if (const std::vector<CameraInfo> cameras = listCameras(); !cameras.empty())
        return {SourceKind::Camera, cameras.front().path.string(), options_.mode};

    isFallback_ = true;
    return resolveSource(demoSceneName, options_.mode);
}

void Player::start()
{
    if (isFallback_) {
        const std::vector<std::string> unlisted = unlistedCameras();
        notices_.tell(
            {"No camera was found, so this is the demo scene. " +
             (unlisted.empty() ? "Plug one in, or drop a video or an image here." : unlisted.front())});
        logWarning("No camera was found, so the demo scene is playing.");
    }
    play(source_, !options_.isScripted());
}

void Player::play(SourceSpec source, bool waitIfUnavailable)
{
    update();
    source.remembered = store_.state().cameras;
    source_ = std::move(source);
    noted_ = {};
    isModeOnTrial_ = false;
    pipeline_.open(openerFor(source_), store_.state().loop, waitIfUnavailable, source_.start);
    Q_EMIT statusChanged();
}

void Player::open(const std::string& name)
{
    notices_.attempt([&] {
        // A listed camera is found without waking the others, which would hold up the window.
        const std::vector<CameraInfo> listed = cameras();
        const auto camera = std::ranges::find(listed, name, &CameraInfo::id);
        play(resolveSource(camera == listed.end() ? name : camera->path.string()));
        isFallback_ = isOfSlide_ = false;
        Q_EMIT opened();
    });
}

void Player::suitScene(std::string_view scene)
{
    const std::string wanted(scene.empty() ? demoSceneName : scene);
    if (source_.kind != SourceKind::Scene || source_.location == wanted ||
        (source_.location != demoSceneName && source_.location != suitedScene_))
        return;
    suitedScene_ = wanted;
    play(resolveSource(wanted, source_.mode));
    Q_EMIT opened();
}

void Player::openForSlide(const std::string& name)
{
    notices_.attempt([&] {
        SourceSpec source = sourceOfSlide(name);
        if (resolved(source.location) == resolved(source_.location) && status().state != SourceState::Failed)
            return;
        play(std::move(source));
        isOfSlide_ = true;
        Q_EMIT opened();
    });
}

void Player::cancelOpening()
{
    const bool canGoBack = lastPlayed_ && lastPlayed_->location != source_.location;
    play(canGoBack ? *lastPlayed_ : resolveSource(demoSceneName));
    isFallback_ = !canGoBack;
}

void Player::setMode(const Mode& mode)
{
    SourceSpec source = source_;
    source.mode = mode;
    if (const std::string id = status().info.cameraId; !id.empty())
        source.cameraId = id;
    play(std::move(source));
    isModeOnTrial_ = source_.kind == SourceKind::Camera;
}

// What was remembered under one of a camera's older ids is carried over to its present one.
void Player::changeCameraMemory(const SourceInfo& camera, const std::function<void(CameraMemory&)>& change)
{
    store_.change([&](SavedState& state) {
        CameraMemory memory = recallCamera(state.cameras, camera.cameraIds);
        change(memory);
        state.cameras[camera.cameraId] = std::move(memory);
    });
}

void Player::setLoop(bool loop)
{
    store_.change([loop](SavedState& state) { state.loop = loop; });
    pipeline_.capture().setLoop(loop);
}

void Player::setPaused(bool paused)
{
    pipeline_.capture().setPaused(paused);
    update();
}

void Player::step(int frames)
{
    pipeline_.capture().step(frames);
    update();
}

void Player::seek(double seconds)
{
    pipeline_.capture().seek(seconds);
}

void Player::rewind(int framesBack)
{
    pipeline_.capture().rewind(framesBack);
    update();
}

void Player::goLive()
{
    if (status().framesBack > 0)
        pipeline_.capture().rewind(0);
    setPaused(false);
}

void Player::setCameraControls(const ControlValues& values)
{
    const SourceInfo info = status().info;
    changeCameraMemory(info, [&](CameraMemory& memory) {
        for (const CameraControl& control : info.controls) {
            if (values.contains(control.id) && !control.drivesMotor)
                memory.controls[control.id] = values.at(control.id);
        }
    });
    pipeline_.capture().setControls(values);
}

void Player::resetCameraControls()
{
    const SourceInfo info = status().info;
    ControlValues defaults;
    for (const CameraControl& control : info.controls) {
        if (!control.drivesMotor)
            defaults[control.id] = control.defaultValue;
    }
    changeCameraMemory(info, [](CameraMemory& memory) { memory.controls.clear(); });
    pipeline_.capture().setControls(defaults);
}

void Player::update()
{
    const SourceStatus now = status();
    if (now == noted_)
        return;
    const SourceStatus before = std::exchange(noted_, now);
    if (!now.info.name.empty() && before.info.name.empty()) {
        source_.cameraId = now.info.cameraId;
        lastPlayed_ = source_;
        if (std::exchange(isModeOnTrial_, false))
            changeCameraMemory(now.info, [this](CameraMemory& memory) { memory.mode = source_.mode; });
        if (!isFallback_ && !isOfSlide_)
            store_.change([&](SavedState& state) { state.remember(now.info); });
    }
    if (now.notice != before.notice)
        notices_.tell({now.notice, true});
    if (now.state == SourceState::Failed && before.state != SourceState::Failed && !options_.isScripted())
        logError(now.problem);
    Q_EMIT statusChanged();
}

} // namespace kernelcam
