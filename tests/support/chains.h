#pragma once

#include "base/text.h"
#include "chain/edit.h"
#include "chain/workspaces.h"

namespace kernelcam::test {

// Makes one edit. Each word is a setting, KEY=VALUE, or with a plus in front a new step, +NAME=FILTER:INPUT.
inline Chain chainOf(const std::vector<std::string>& words, const Chain& start = {})
{
    Edit edit;
    for (const std::string& word : words) {
        if (word.starts_with('+'))
            edit.steps.push_back(parseNewStep(word.substr(1)));
        else
            edit.settings.push_back(parseSetting(word));
    }
    return withEdit(start, edit);
}

inline Views viewsNamed(std::string_view list)
{
    const std::vector<std::string_view> names = split(list, ',');
    return {names.begin(), names.end()};
}

inline double numberIn(const Chain& chain, std::string_view key)
{
    return std::stod(chain.text(key));
}

} // namespace kernelcam::test
