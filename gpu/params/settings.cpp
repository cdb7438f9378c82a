#include "params/settings.h"

#include <algorithm>

namespace kernelcam {

Value Settings::value(const Param& param) const
{
    const auto found = std::ranges::find(changed_, &param, &Assignment::param);
    return found == changed_.end() ? defaultValue(param) : found->value;
}

double Settings::number(const Param& param) const
{
    return std::get<double>(value(param));
}

bool Settings::isOn(const Param& param) const
{
    return std::get<bool>(value(param));
}

std::string Settings::text(const Param& param) const
{
    return formatValue(value(param));
}

Interval Settings::range(const Param& param) const
{
    return parseRange(text(param)).value_or(Interval{param.min, param.max});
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
    // Implied values are set first, so that the values which the edit names override them.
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
    // An edit may imply values that the target does not have. Each round names those too, until the result is
    // right.
    Assignments edit;
    for (Settings reached = *this; reached != target;) {
        Assignments candidates = reached.changed_;
        candidates.insert(candidates.end(), target.changed_.begin(), target.changed_.end());
        for (const auto& [param, unused] : candidates) {
            if (reached.value(*param) != target.value(*param) &&
                std::ranges::count(edit, param, &Assignment::param) == 0)
                edit.push_back({param, target.value(*param)});
        }
        reached = *this;
        reached.apply(edit);
    }
    return edit;
}

bool Settings::operator==(const Settings& other) const
{
    return changed_.size() == other.changed_.size() &&
           std::ranges::all_of(changed_,
                               [&](const Assignment& own) { return other.value(*own.param) == own.value; });
}

int Settings::choiceIndex(const Param& param) const
{
    const auto word = std::get<std::string>(value(param));
    return static_cast<int>(std::ranges::find(param.choices, word) - param.choices.begin());
}

void Settings::set(const Param& param, const Value& value)
{
    std::erase_if(changed_, [&](const Assignment& earlier) { return earlier.param == &param; });
    if (value != defaultValue(param))
        changed_.push_back({&param, value});
}

} // namespace kernelcam
