#pragma once

#include "pipeline/pipeline.h"
#include "record/recorder.h"
#include "studio/state_store.h"
#include <future>
#include <list>

namespace kernelcam {

// The window's recordings and snapshots, from the button to the notice that they are saved.
// Threads: the GUI's. Only finishAll() waits for the disk.
class Recordings final : public QObject {
    Q_OBJECT

public:
    // `onProgress` is called on any thread, and should lead to a call of update().
    Recordings(Pipeline& pipeline, const StateStore& store, Notices& notices,
               std::function<void()> onProgress)
        : pipeline_(pipeline), store_(store), notices_(notices), onProgress_(std::move(onProgress))
    {
    }

    // A log is a table that is started and stopped by itself, and not with the record button.
    void start(const RecordingOptions& options, bool isLog = false);
    // Stops all that are running, or else starts one by the user's preferences. If its folder takes no files,
    // nothing is recorded, and a notice says so.
    void toggle(const ChainViews& onScreen);
    void setPaused(bool paused);
    void stop();

    // Stops any logs, or else starts to log this table in the folder for recordings.
    void toggleLog(const std::string& table);
    void stopLogs();
    bool isLogging() const;

    void finishAll();

    // Of all that are running, taken together; empty if none is.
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
        bool isLog;
        std::size_t warningsTold = 0;
    };

    void startOrSayWhyNot(const std::function<std::vector<RecordingOptions>()>& plan, const Views& visible,
                          bool isLog);
    Notice conclude(const Recording& recording);

    Pipeline& pipeline_;
    const StateStore& store_;
    Notices& notices_;
    std::function<void()> onProgress_;
    std::list<Recording> recordings_;
    std::shared_future<void> lastSnapshot_;
    bool anyFailed_ = false;
};

} // namespace kernelcam
