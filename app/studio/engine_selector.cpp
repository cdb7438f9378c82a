#include "studio/engine_selector.h"

namespace kernelcam {

void EngineSelector::choose(EngineChoice choice)
{
    follow(pipeline_.status().engine); // An earlier status must not be taken for the answer.
    chosen_ = choice;
    awaitsGpu_ = choice.onGpu;
    pipeline_.chooseEngine(choice);
}

void EngineSelector::follow(std::shared_ptr<const EngineStatus> running)
{
    if (running == running_)
        return;
    running_ = std::move(running);
    if (awaitsGpu_ && !running_->fallbackReason.empty())
        notices_.tell({"The GPU cannot be used. " + running_->fallbackReason});
    awaitsGpu_ = awaitsGpu_ && !running_->onGpu && running_->fallbackReason.empty();
    Q_EMIT changed();
}

} // namespace kernelcam
