#include "studio/stage_model.h"
#include "painter/stage_feed.h"

namespace kernelcam {

StageModel::StageModel(SharedClock clock)
    : clock_(std::move(clock)), catchUp_(std::chrono::milliseconds(33), [this] {
          for (const auto& weak : feeds_) {
              if (const auto feed = weak.lock(); feed && !feed->catchUp())
                  catchUp_.notify();
          }
      })
{
}

void StageModel::change(const std::function<void(StageState&)>& edit)
{
    auto edited = std::make_shared<StageState>(*state_);
    edit(*edited);
    if (*edited == *state_)
        return;
    state_ = std::move(edited);
    std::erase_if(feeds_, [this](const std::weak_ptr<StageFeed>& weak) {
        const auto feed = weak.lock();
        if (feed)
            feed->setState(state_);
        return !feed;
    });
    if (!feeds_.empty())
        catchUp_.notify();
    Q_EMIT changed();
}

SharedResult StageModel::staged(const Result& result) const
{
    auto copy = std::make_shared<Result>(result);
    copy->stage = state_;
    return copy;
}

std::shared_ptr<ResultSink> StageModel::feed(std::shared_ptr<ResultSink> sink, Size size)
{
    auto feed = std::make_shared<StageFeed>(std::move(sink), size, state_, clock_);
    feeds_.push_back(feed);
    return feed;
}

} // namespace kernelcam
