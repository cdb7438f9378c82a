#pragma once

#include "document/state_store.h"
#include "pipeline/pipeline.h"
#include "record/recorder.h"
#include "studio/file_analysis.h"
#include "studio/sound_input.h"
#include "studio/stage_model.h"
#include <future>
#include <list>

namespace kernelcam {

// Looks after the window's recordings and snapshots, from the button to the notice that they are saved.
// Threads: the GUI's. Only finishAll() waits for the disk.
class Recordings final : public QObject {
    Q_OBJECT

public:
    // `onProgress` is called on any thread, and should lead to a call of update().
    Recordings(Pipeline& pipeline, const StateStore& store, Notices& notices, StageModel& stage,
               SoundInput& sound, std::function<void()> onProgress)
        : pipeline_(pipeline), store_(store), notices_(notices), stage_(stage), sound_(sound),
          onProgress_(std::move(onProgress))
    {
    }

    // A log is a table that is started and stopped by itself, and not with the record button.
    void start(RecordingOptions options, bool isLog = false);
    // Stops all that are running, or else starts one by the user's preferences. If its folder takes no files,
    // nothing is recorded, and a notice says so.
    void toggle(const ChainViews& onScreen);
    void setPaused(bool paused);
    void stop();

    // Stops any logs, or else starts to log this table in the folder for recordings. Given a whole run, it
    // logs every frame of that once.
    void toggleLog(const std::string& table, std::optional<WholeRun> run = std::nullopt);
    void stopLogs();
    bool isLogging() const;

    // Puts a live source's history through this chain, and saves the views as a video.
    void saveHistory(const ChainViews& onScreen, std::shared_ptr<const CodeTrust> trust);

    void finishAll();

    // Returns the combined status of all running recordings, or nothing if none is running.
    std::optional<RecordingStatus> status() const;
    bool anyFailed() const { return anyFailed_; }

    void saveSnapshot(SharedResult result);

    // Gives notice of what has ended or gone wrong.
    void update();

Q_SIGNALS:
    void changed();

private:
    struct Recording {
        std::shared_ptr<Recorder> recorder;
        bool isTake;
        bool isLog; // The record button does not stop it.
        std::shared_ptr<ResultSink> attached{};
        std::unique_ptr<Pipeline> replay{}; // A history or a file's log has a pipeline of its own.
        bool isHistory = false;             // Nothing stops it before its end.
        std::size_t warningsTold = 0;
    };

    void startOrSayWhyNot(const std::function<std::vector<RecordingOptions>()>& plan, const Views& visible,
                          bool isLog);
    void replay(const RecordingOptions& options, WholeRun run);
    static void stopIfReplayed(const Recording& recording);
    Notice conclude(const Recording& recording);

    Pipeline& pipeline_;
    const StateStore& store_;
    Notices& notices_;
    StageModel& stage_;
    SoundInput& sound_;
    std::function<void()> onProgress_;
    std::list<Recording> recordings_;
    std::shared_future<void> lastSnapshot_;
    bool anyFailed_ = false;
};

} // namespace kernelcam
