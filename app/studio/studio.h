#pragma once

#include "common/notifier.h"
#include "document/chain_editor.h"
#include "document/code_session.h"
#include "studio/camera_output.h"
#include "studio/engine_selector.h"
#include "studio/exercises.h"
#include "studio/file_analysis.h"
#include "studio/inspection.h"
#include "studio/model_download.h"
#include "studio/player.h"
#include "studio/recordings.h"
#include "studio/slide_show.h"

namespace kernelcam {

// The studio is all that the window does, without the window. Widgets give commands to its models and hear
// their signals. It asks the pipeline for what the models hold, and tells the models what the pipeline finds.
// Threads: the GUI's.
class Studio final : public QObject {
    Q_OBJECT

public:
    // Throws Error if the command line's source, chain or outputs cannot be used.
    explicit Studio(RunOptions options, SharedClock clock = realClock());

    // Opens the first source, and starts any recording that was asked for.
    void start();
    // Ends the picture, and lets the recordings begin to finish.
    void halt();
    // Halts, waits for the recordings, and saves the state.
    void stop();

    const RunOptions& options() const { return options_; }
    const Clock& clock() const { return *pipeline_.clock(); }

    Notices& notices() { return notices_; }
    StateStore& store() { return store_; }
    Player& player() { return player_; }
    Recordings& recordings() { return recordings_; }
    Arrangement& arrangement() { return arrangement_; }
    ChainEditor& editor() { return editor_; }
    CodeSession& code() { return code_; }
    StageModel& stage() { return stage_; }
    SoundInput& sound() { return sound_; }
    CameraOutput& cameraOutput() { return cameraOutput_; }
    SlideShow& show() { return show_; }
    Exercises& exercises() { return exercises_; }
    ModelDownload& download() { return download_; }
    FileAnalysis& analysis() { return analysis_; }
    Inspection& inspection() { return inspection_; }
    EngineSelector& engine() { return engine_; }
    Statistics& statistics() { return pipeline_.statistics(); }
    const StatisticsSnapshot& latestStatistics() const { return *latestStatistics_; }
    bool frameIsDeep() const { return followed_.isDeep; }
    ChainViews onScreen() const { return {editor_.chain(), arrangement_.visible()}; }

    void attach(std::shared_ptr<ResultSink> sink) { pipeline_.attach(std::move(sink)); }
    void detach(const std::shared_ptr<ResultSink>& sink) { pipeline_.detach(sink); }
    void saveHistory() { recordings_.saveHistory(onScreen(), permissions_.trust()); }
    // Returns nothing unless the source is a file or a folder, which can be read again from its start.
    std::optional<WholeRun> wholeRun();

    void repeatFrame() { pipeline_.repeat(); }
    // These make steps forget what they have learnt. The first includes those that share the step's settings.
    void relearn(const std::string& step);
    void relearnAll() { pipeline_.restartAll(); }

    // A run with --frames or --duration ends when its source fails, and one with --frames when it ends.
    bool isOver() const;
    // This is for the program's last report, and for tests. No widget uses it.
    Pipeline& pipeline() { return pipeline_; }

    // Brings every model up to date with the pipeline, which otherwise happens soon after each change there.
    void update();

Q_SIGNALS:
    void statisticsChanged(); // This is sent at most ten times a second.
    void depthChanged();
    void over();

private:
    void applyFlags();
    void sendRequest();
    void followPipeline();
    void refreshStage();
    void followPointer();

    RunOptions options_;
    Notifier statusNotifier_;
    Notifier progressNotifier_;
    QTimer ratesDecay_;
    Notices notices_;
    StateStore store_;
    CodePermissions permissions_;
    Pipeline pipeline_;
    Player player_;
    StageModel stage_;
    SoundInput sound_;
    CameraOutput cameraOutput_;
    Recordings recordings_;
    Documents documents_;
    Arrangement arrangement_;
    ChainEditor editor_;
    CodeSession code_;
    Inspection inspection_;
    EngineSelector engine_;
    SlideShow show_;
    Exercises exercises_;
    FileAnalysis analysis_{notices_};
    ModelDownload download_{notices_};
    PipelineStatus followed_;
    std::shared_ptr<const StatisticsSnapshot> latestStatistics_ = std::make_shared<StatisticsSnapshot>();
};

} // namespace kernelcam
