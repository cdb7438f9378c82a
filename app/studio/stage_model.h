#pragma once

#include "common/notifier.h"
#include "display/stage_state.h"
#include "pipeline/pipeline.h"

namespace kernelcam {

class StageFeed;

// Holds the stage's state, for the screens and for all that keeps or sends the stage.
// Threads: the GUI's.
class StageModel final : public QObject {
    Q_OBJECT

public:
    explicit StageModel(SharedClock clock);

    const StageState& state() const { return *state_; }
    void change(const std::function<void(StageState&)>& edit);

    // Returns the result with the stage as it is now, for a snapshot.
    SharedResult staged(const Result& result) const;

    // Returns the sink to attach to the pipeline, so that `sink` gets the stage at this size.
    std::shared_ptr<ResultSink> feed(std::shared_ptr<ResultSink> sink, Size size);

Q_SIGNALS:
    void changed();

private:
    SharedClock clock_;
    SharedStageState state_ = std::make_shared<StageState>();
    std::vector<std::weak_ptr<StageFeed>> feeds_;
    Notifier catchUp_;
};

} // namespace kernelcam
