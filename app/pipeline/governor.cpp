#include "pipeline/governor.h"

#include "engine/relevance.h"

#include <fmt/format.h>

#include <cmath>

namespace kernelcam {
namespace {

const Filter* resizableBehind(const Settings& settings, const Views& views)
{
    for (const Filter* filter : stagesOf(settings, views)) {
        if (filter->workingSize != nullptr)
            return filter;
    }
    return nullptr;
}

double timeOf(const Filter& filter, const Output& output)
{
    const auto pass = std::ranges::find(output.timings.passes, filter.title, &PassTime::name);
    return pass == output.timings.passes.end() ? 0 : pass->ms;
}

} // namespace

std::optional<Settings> Governor::lower(const Settings& settings, const Views& views) const
{
    const Filter* filter = most_ < unlimited ? resizableBehind(settings, views) : nullptr;
    if (filter == nullptr || settings.number(*filter->workingSize) <= most_)
        return std::nullopt;
    Settings lowered = settings;
    lowered.set(*filter->workingSize, most_);
    return lowered;
}

void Governor::observe(Result& result, const Settings& wanted)
{
    const Filter* filter = resizableBehind(wanted, result.visible);
    if (filter == nullptr)
        return;
    const Param& param = *filter->workingSize;
    const double size = result.settings->number(param);
    if (size < wanted.number(param)) {
        const auto beside = std::ranges::find_if(
            result.visible, [&](const View* view) { return resizableBehind(wanted, {view}) != nullptr; });
        result.output.report.readouts.push_back(
            {*beside, fmt::format("at {:g}{} resolution, to keep up", size, param.unit)});
    }
    if (result.continuity == Continuity::Fresh)
        return;

    // The rest of a frame's time is for the source, the other passes and the screen.
    const double budget = 0.6 * 1000 * std::max(result.frame.duration, 1.0 / 30);
    const double ms =
        timeOf(*filter, result.output) + (result.comparison ? timeOf(*filter, result.comparison->output) : 0);
    const double step = param.min;
    slowFrames_ = ms > budget ? slowFrames_ + 1 : 0;
    quickFrames_ = ms * std::pow((size + step) / size, 2) < 0.9 * budget ? quickFrames_ + 1 : 0;
    if (slowFrames_ >= 5 || ms > 4 * budget) {
        most_ = std::max(step, step * std::floor(size * std::sqrt(budget / ms) / step));
        slowFrames_ = 0;
    } else if (quickFrames_ >= 10 && size >= most_) {
        most_ = size + step;
        quickFrames_ = 0;
    }
}

} // namespace kernelcam
