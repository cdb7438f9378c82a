#pragma once

#include "painter/stage_layout.h"

namespace kernelcam {

// Stands between the pipeline and a sink that wants the stage. It has the engine scale the tiles for a stage
// of a fixed size, and hands each result on with the state that the stage was in.
// Threads: the pipeline's thread calls the ResultSink functions, and the GUI thread calls the rest.
class StageFeed final : public ResultSink {
public:
    StageFeed(std::shared_ptr<ResultSink> sink, Size size, SharedStageState state, SharedClock clock)
        : sink_(std::move(sink)), size_(size.width, size.height), clock_(std::move(clock)),
          state_(std::move(state)), renderedFor_(state_)
    {
    }

    Views extraViews(const Chain& chain) const override { return sink_->extraViews(chain); }
    std::vector<Rendering> renderings(const Result& upcoming) override;
    bool needsWholeViews() const override;
    void consume(const SharedResult& result) override;

    void setState(SharedStageState state);

    // While no frames come, this hands the last one on again if the stage has changed. Returns false if it is
    // too soon to tell, and it should be called again shortly.
    bool catchUp();

private:
    void handOn(const SharedStageState& state, std::optional<TimePoint> repeatedAt);

    std::shared_ptr<ResultSink> sink_;
    QSize size_;
    SharedClock clock_;

    mutable std::mutex mutex_; // Guards the block below, and keeps the sink's results in order.
    SharedStageState state_;
    SharedStageState renderedFor_;
    SharedStageState handedOn_;
    SharedResult latest_;
    TimePoint latestAt_;
};

} // namespace kernelcam
