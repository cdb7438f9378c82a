#include "chain/step.h"

#include "core/lists.h"
#include <fmt/format.h>

namespace kernelcam {

std::string Step::title() const
{
    return std::string(following ? following->title : isBuiltIn ? filter->title : name);
}

std::string Step::nameOf(const View& view) const
{
    if (isBuiltIn && !following)
        return std::string(view.name);
    return &view == filter->views.front() ? name : fmt::format("{}.{}", name, view.name);
}

std::string Step::titleOf(const View& view) const
{
    if (isBuiltIn && !following)
        return std::string(view.title);
    return &view == filter->views.front() ? title() : fmt::format("{}: {}", title(), view.title);
}

std::string Step::detailedTitleOf(const View& view) const
{
    if (isBypassed())
        return titleOf(view) + ", bypassed";
    return titleOf(view) + (view.detail != nullptr && !following ? view.detail(settings) : "");
}

std::vector<const Param*> Step::params() const
{
    std::vector<const Param*> own = following ? std::vector{filter->params.front()} : filter->params;
    addMissing(own, filter->declaredParams(settings));
    if (!filter->readsFrame())
        own.push_back(&stepBypass);
    return own;
}

std::string Step::keyOf(const Param& param) const
{
    if (isBuiltIn && !following && &param != &stepBypass)
        return std::string(param.key);
    const bool hasFiltersName = param.key.substr(0, param.key.find('.')) == filter->name;
    return fmt::format("{}.{}", name, param.key.substr(hasFiltersName ? filter->name.size() + 1 : 0));
}

std::string Step::mainInput() const
{
    return filter->mainInput() != nullptr ? settings.text(*filter->mainInput()) : "source";
}

Views Step::inputs() const
{
    Views views;
    for (const Param* param : filter->params) {
        if (param->type == ParamType::Input && !(param->isOptionalInput() && settings.text(*param).empty()))
            views.push_back(settings.text(*param));
    }
    return views;
}

} // namespace kernelcam
