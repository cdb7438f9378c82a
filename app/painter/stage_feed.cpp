#include "painter/stage_feed.h"

namespace kernelcam {

std::vector<Rendering> StageFeed::renderings(const Result& upcoming)
{
    const std::scoped_lock lock(mutex_);
    renderedFor_ = state_;
    return StageLayout(*state_, size_).screen().renderings(upcoming);
}

bool StageFeed::needsWholeViews() const
{
    const std::scoped_lock lock(mutex_);
    return renderedFor_->needsWholeViews();
}

void StageFeed::consume(const SharedResult& result)
{
    const std::scoped_lock lock(mutex_);
    latest_ = result;
    latestAt_ = clock_->now();
    handOn(renderedFor_, std::nullopt);
}

void StageFeed::setState(SharedStageState state)
{
    const std::scoped_lock lock(mutex_);
    state_ = std::move(state);
}

bool StageFeed::catchUp()
{
    const std::scoped_lock lock(mutex_);
    if (!latest_ || handedOn_ == state_)
        return true;
    if (!latest_->frame.whilePaused && clock_->millisecondsSince(latestAt_) < 100)
        return false;
    handOn(state_, clock_->now());
    return true;
}

void StageFeed::handOn(const SharedStageState& state, std::optional<TimePoint> repeatedAt)
{
    auto own = std::make_shared<Result>(*latest_);
    own->stage = handedOn_ = state;
    std::erase_if(own->rendered, [this](const Rendered& rendered) { return rendered.sink != this; });
    for (Rendered& rendered : own->rendered)
        rendered.sink = nullptr;
    if (repeatedAt) {
        own->isNewFrame = false;
        own->moment = *repeatedAt;
    } else if (constexpr int tiny = 128;
               !state->needsWholeViews() && !own->rendered.empty() && own->size().width > tiny) {
        // A queue that held on to these would make their pools grow, and pinning new memory stalls a frame.
        own->output.views.clear();
        own->frame.image = {{latest_->frame.image.layout}};
    }
    sink_->consume(own);
}

} // namespace kernelcam
