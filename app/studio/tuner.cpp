#include "studio/tuner.h"

#include "filters/ingest/ingest.h"

namespace kernelcam {

void Tuner::edit(const Assignments& edit)
{
    Settings before = pipeline_.settings();
    pipeline_.edit(edit);
    if (pipeline_.settings() == before)
        return;
    const Param* nudged =
        !dragging_ && edit.size() == 1 && edit[0].param->type == ParamType::Number ? edit[0].param : nullptr;
    const bool continues = dragging_ ? dragHasStep_
                                     : nudged != nullptr && nudged == lastNudged_ &&
                                           pipeline_.clock()->millisecondsSince(lastNudgedAt_) < 400;
    if (!continues)
        remember({std::move(before), {}});
    dragHasStep_ = dragging_;
    lastNudged_ = nudged;
    lastNudgedAt_ = pipeline_.clock()->now();
}

void Tuner::setDragging(bool dragging)
{
    dragging_ = dragging;
    dragHasStep_ = false;
}

Settings Tuner::settingsOf(const Preset& preset) const
{
    const Settings current = pipeline_.settings();
    Settings settings;
    for (const Param* param : {&inputMirror, &inputRotate})
        settings.set(*param, current.value(*param));
    settings.apply(preset.assignments);
    return settings;
}

void Tuner::usePreset(const Preset& preset)
{
    const Settings before = pipeline_.settings();
    remember({before, preset.views.empty() ? Views{} : arrangement_.tiles()});
    pipeline_.edit(before.editTowards(settingsOf(preset)));
    if (!preset.views.empty())
        arrangement_.show(preset.views);
}

bool Tuner::isUsing(const Preset& preset) const
{
    return settingsOf(preset) == pipeline_.settings();
}

void Tuner::remember(Step step)
{
    constexpr std::size_t mostSteps = 500;
    if (past_.size() == mostSteps)
        past_.pop_front();
    past_.push_back(std::move(step));
    future_.clear();
    lastNudged_ = nullptr;
}

void Tuner::travel(std::deque<Step>& from, std::deque<Step>& to)
{
    if (from.empty())
        return;
    const Step step = std::move(from.back());
    from.pop_back();
    to.push_back({pipeline_.settings(), step.views.empty() ? Views{} : arrangement_.tiles()});
    pipeline_.edit(to.back().settings.editTowards(step.settings));
    if (!step.views.empty())
        arrangement_.show(step.views);
    lastNudged_ = nullptr;
    dragHasStep_ = false;
}

} // namespace kernelcam
