#include "core/settings.h"

#include <algorithm>

namespace kernelcam {

Value Settings::value(const Param& param) const
{
    const auto found = changed_.find(&param);
    return found == changed_.end() ? defaultValue(param) : found->second;
}

bool Settings::applies(const Param& param) const
{
    const Condition& condition = param.appliesWhen;
    return condition.param == nullptr ||
           std::ranges::find(condition.values, text(*condition.param)) != condition.values.end();
}

void Settings::apply(std::span<const Assignment> edit)
{
    // Implications go first, so that whatever the edit names outright wins.
    for (const Assignment& assignment : edit) {
        const Implication& implied = assignment.param->implies;
        if (implied.param != nullptr && text(*implied.param) == implied.from)
            set(*implied.param, std::string(implied.to));
    }
    for (const Assignment& assignment : edit)
        set(*assignment.param, assignment.value);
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
