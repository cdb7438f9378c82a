#pragma once

#include "cli/command_line.h"
#include "source/camera/camera_watcher.h"
#include "source/source_spec.h"
#include "studio/recording_desk.h"
#include "studio/tuner.h"

namespace kernelcam {

// All that the window does, without the window: a live pipeline, the choice of its source, its
// recordings, and what is remembered between runs.
// Threads: the GUI's.
class Studio {
public:
    // Throws Error if the command line's source or outputs will not do.
    explicit Studio(CommandLine line, SharedClock clock = realClock());

    // Opens the first source, and starts any recording that was asked for.
    void start();

    // Finishes the recordings, ends the pipeline and saves the state.
    void stop();

    const CommandLine& commandLine() const { return line_; }
    const Clock& clock() const { return *pipeline_.clock(); }
    Pipeline& pipeline() { return pipeline_; }
    RecordingDesk& desk() { return desk_; }
    Arrangement& arrangement() { return arrangement_; }
    Tuner& tuner() { return tuner_; }
    SavedState& state() { return state_; }
    std::vector<CameraInfo> cameras() const { return watcher_.cameras(); }

    // If there is no such source, a notice says so and the current one plays on.
    void open(const std::string& name);
    void cancelOpening();
    const SourceSpec& source() const { return source_; }

    void setMode(const Mode& mode);
    void setLoop(bool loop);
    void setCameraControls(const ControlValues& values);
    void resetCameraControls();
    void toggleRecording();

    // Runs `action`. If that throws Error, a notice says why.
    void attempt(const std::function<void()>& action);
    void tell(Notice notice) { notices_.push_back(std::move(notice)); }

    // To be called a few times a second. Gives what the user should be told.
    std::vector<Notice> poll();

    // A run with --frames or --duration ends when its source fails, and one with --frames when it ends.
    bool isOver() const;

private:
    SourceSpec chooseFirstSource();
    void play(SourceSpec source, bool waitIfUnavailable = true);
    bool isScripted() const { return line_.frames || line_.duration; }
    void noteSource(const SourceStatus& status);
    void saveIfChanged();

    CommandLine line_;
    std::vector<Notice> notices_;
    SavedState state_;
    SavedState stateOnDisk_;
    TimePoint savedAt_;
    bool isFallback_ = false; // The scene is playing only for want of a camera.
    SourceSpec source_;
    std::optional<SourceSpec> lastPlayed_;
    SourceStatus noted_;
    Pipeline pipeline_;
    RecordingDesk desk_;
    Arrangement arrangement_;
    Tuner tuner_;
    std::string notedRefusal_;
    CameraWatcher watcher_;
};

} // namespace kernelcam
