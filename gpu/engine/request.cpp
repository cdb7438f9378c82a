#include "engine/request.h"

namespace kernelcam {

const Image* ChainOutput::find(std::string_view view) const
{
    const auto found = std::ranges::find(views, view, &ViewImage::view);
    return found == views.end() ? nullptr : &found->image;
}

const StepReport* ChainOutput::reportOf(std::string_view step) const
{
    const auto found = std::ranges::find(steps, step, &StepReport::step);
    return found == steps.end() ? nullptr : &*found;
}

const Table* ChainOutput::tableOf(std::string_view step) const
{
    const StepReport* report = reportOf(step);
    return report != nullptr ? report->table.get() : nullptr;
}

const StepReport* ChainOutput::firstThatIs(StepState state) const
{
    const auto found =
        std::ranges::find(steps, state, [](const StepReport& report) { return report.status.state; });
    return found == steps.end() ? nullptr : &*found;
}

} // namespace kernelcam
