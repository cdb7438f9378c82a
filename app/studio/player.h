#pragma once

#include "document/state_store.h"
#include "pipeline/pipeline.h"
#include "run/run_options.h"
#include "source/camera/camera_watcher.h"
#include "source/source_spec.h"

namespace kernelcam {

// Holds the choice of source, how it is playing, and the cameras that could be chosen.
// Threads: the GUI's.
class Player final : public QObject {
    Q_OBJECT

public:
    // Chooses the first source. Throws Error if the command line's source cannot be used.
    Player(const RunOptions& options, Pipeline& pipeline, StateStore& store, Notices& notices);

    void start();
    // If there is no such source, a notice says so and the current one plays on.
    void open(const std::string& name);
    // Does the same for a slide, whose source is not remembered. A source that is playing already is left
    // alone.
    void openForSlide(const std::string& name);
    // If the demo scene is playing, this changes to a scene that suits a workspace better. An empty name
    // changes back.
    void suitScene(std::string_view scene);
    void cancelOpening();

    const SourceSpec& source() const { return source_; }
    SourceStatus status() const { return pipeline_.sourceStatus(); }
    std::vector<CameraInfo> cameras() const { return watcher_.cameras(); }

    void setMode(const Mode& mode);
    void setLoop(bool loop);
    void setPaused(bool paused);
    void step(int frames);
    void seek(double seconds);
    void rewind(int framesBack);
    void goLive();
    void setCameraControls(const ControlValues& values);
    void resetCameraControls();

    // Takes note of the source's status, when that may have changed.
    void update();

Q_SIGNALS:
    void opened();
    void statusChanged();
    void camerasChanged();

private:
    SourceSpec chooseFirstSource();
    SourceSpec sourceOfSlide(const std::string& name) const;
    void play(SourceSpec source, bool waitIfUnavailable = true);
    void changeCameraMemory(const SourceInfo& camera, const std::function<void(CameraMemory&)>& change);

    const RunOptions& options_;
    Pipeline& pipeline_;
    StateStore& store_;
    Notices& notices_;
    bool isFallback_ = false; // The scene is playing only because there is no camera.
    bool isOfSlide_ = false;
    std::string suitedScene_; // This scene stands in for the demo scene.
    // The user has chosen the camera's mode, which is saved once it gives a frame.
    bool isModeOnTrial_ = false;
    SourceSpec source_;
    std::optional<SourceSpec> lastPlayed_;
    SourceStatus noted_;
    CameraWatcher watcher_;
};

} // namespace kernelcam
