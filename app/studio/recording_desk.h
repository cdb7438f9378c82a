#pragma once

#include "pipeline/pipeline.h"
#include "record/recorder.h"
#include "settings/saved_state.h"
#include "studio/notice.h"

#include <list>

namespace kernelcam {

// The window's recordings and snapshots, from the button to the notice that they are saved.
// Threads: the GUI's. Only finishAll() waits for the disk.
class RecordingDesk {
public:
    explicit RecordingDesk(Pipeline& pipeline) : pipeline_(pipeline) {}

    // Both throw Error before anything is recorded if the folder takes no files.
    void start(const RecordingOptions& options);
    void start(const RecordingPreferences& preferences);

    void setPaused(bool paused);
    void stop();
    void finishAll();

    // Of all that are running, taken together; empty if none is.
    std::optional<RecordingStatus> status() const;

    void saveSnapshot(SharedResult result, const RecordingPreferences& preferences);

    // What has ended, or gone wrong, since the last call.
    std::vector<Notice> takeNotices();
    bool anyFailed() const { return anyFailed_; }

private:
    struct Recording {
        std::shared_ptr<Recorder> recorder;
        bool isTake;
        bool warned = false;
    };

    Notice conclude(const Recording& recording);

    Pipeline& pipeline_;
    std::list<Recording> recordings_;
    std::list<std::shared_future<Notice>> snapshots_;
    bool anyFailed_ = false;
};

} // namespace kernelcam
