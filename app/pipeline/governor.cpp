#include "pipeline/governor.h"

#include "chain/dependencies.h"
#include <algorithm>
#include <cmath>

namespace kernelcam {
namespace {

const Param* workingSizeOf(const Step& step)
{
    const auto found = std::ranges::find_if(step.filter->params, &Param::scalesWork);
    return found == step.filter->params.end() ? nullptr : *found;
}

} // namespace

Governor::Lowered Governor::lower(const Chain& chain, const Views& views) const
{
    std::vector<std::string> names;
    for (const auto& [step, pass] :
         most_ < unlimited ? passesBehind(chain, views) : std::vector<StepPass>()) {
        if (const Param* size = workingSizeOf(*step); size != nullptr && step->settings.number(*size) > most_)
            addMissing(names, {step->name});
    }
    if (names.empty())
        return {chain, {}};

    std::vector<Step> steps = chain.steps();
    for (Step& step : steps) {
        if (contains(names, step.name))
            step.settings.set(*workingSizeOf(step), most_);
    }
    return {Chain(std::move(steps), chain.options()), std::move(names)};
}

void Governor::observe(const Result& result)
{
    double ms = 0;
    double size = 0;
    double stride = 0;
    const auto add = [&](const Chain& chain, const ChainOutput& output) {
        for (const StepReport& report : output.steps) {
            const Step& step = chain.step(report.step);
            if (const Param* param = workingSizeOf(step)) {
                ms += report.ms - report.sharedMs;
                size = std::max(size, step.settings.number(*param));
                stride = param->min;
            }
        }
    };
    add(result.chain, result.output);
    if (result.comparison)
        add(result.comparison->chain, result.output.pinned);
    if (size == 0 || result.continuity == Continuity::Fresh)
        return;

    // The rest of a frame's time is for the source, the other passes and the screen.
    const double budget = 0.6 * 1000 * std::max(result.frame.duration, 1.0 / 30);
    slowFrames_ = ms > budget ? slowFrames_ + 1 : 0;
    quickFrames_ = ms * std::pow((size + stride) / size, 2) < 0.9 * budget ? quickFrames_ + 1 : 0;
    if (slowFrames_ >= 5 || ms > 4 * budget) {
        most_ = std::max(stride, stride * std::floor(size * std::sqrt(budget / ms) / stride));
        slowFrames_ = 0;
    } else if (quickFrames_ >= 10 && size >= most_) {
        most_ = size + stride;
        quickFrames_ = 0;
    }
}

} // namespace kernelcam
