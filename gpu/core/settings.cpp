#include "core/settings.h"

#include "core/view.h"

#include <algorithm>

namespace kernelcam {

Value Settings::value(const Param& param) const
{
    const auto found = changed_.find(&param);
    return found == changed_.end() ? defaultValue(param) : found->second;
}

std::optional<double> Settings::unlessAutomatic(const Param& param) const
{
    const Value held = value(param);
    const auto* number = std::get_if<double>(&held);
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

bool Settings::applies(const Param& param) const
{
    if (param.isIdle != nullptr && param.isIdle(*this))
        return false;
    const Condition& condition = param.appliesWhen;
    return condition.param == nullptr ||
           std::ranges::find(condition.values, text(*condition.param)) != condition.values.end();
}

void Settings::apply(std::span<const Assignment> edit)
{
    // Implications go first, so that whatever the edit names outright wins.
    for (const Assignment& assignment : edit) {
        if (assignment.param->implies == nullptr)
            continue;
        for (const Assignment& implied : assignment.param->implies(*this, assignment.value))
            set(*implied.param, implied.value);
    }
    for (const Assignment& assignment : edit)
        set(*assignment.param, assignment.value);
}

Assignments Settings::editTowards(const Settings& target) const
{
    // Each round also names what the last one's edit implied wrongly.
    Assignments edit;
    for (Settings reached = *this; reached != target;) {
        std::map<const Param*, Value> candidates = reached.changed_;
        candidates.insert(target.changed_.begin(), target.changed_.end());
        for (const auto& [param, unused] : candidates) {
            if (reached.value(*param) != target.value(*param))
                edit.push_back({param, target.value(*param)});
        }
        reached = *this;
        reached.apply(edit);
    }
    return edit;
}

Settings Settings::variedFor(const View& view) const
{
    Settings varied = *this;
    if (view.variant.of != nullptr)
        varied.set(*view.variant.param, std::string(view.variant.choice));
    return varied;
}

int Settings::choiceIndex(const Param& param) const
{
    const auto word = std::get<std::string>(value(param));
    return static_cast<int>(std::ranges::find(param.choices, word) - param.choices.begin());
}

void Settings::set(const Param& param, const Value& value)
{
    if (value == defaultValue(param))
        changed_.erase(&param);
    else
        changed_[&param] = value;
}

} // namespace kernelcam
