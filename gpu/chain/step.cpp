#include "chain/step.h"

#include "base/lists.h"
#include "chain/standard_steps.h"

#include <filesystem>
#include <fmt/format.h>

namespace kernelcam {
namespace {

bool hasFiltersOwnNames(const Step& step)
{
    return step.isStandard() && step.name == step.filter->name;
}

} // namespace

std::string Step::title() const
{
    if (isStandard()) {
        return fmt::format("{}{}", recipe->title.empty() ? filter->title : recipe->title,
                           name == recipe->name ? "" : " (standard)");
    }
    // A tile that said only "sobel" would be taken for the standard step's.
    const std::string file = filter->code != nullptr ? settings.text(*filter->code->file) : "";
    return !file.empty() && isStandardName(name) ? std::filesystem::path(file).filename().string() : name;
}

std::string Step::nameOf(const View& view) const
{
    if (contains(viewsWithOwnNames, &view))
        return std::string(view.name);
    return &view == filter->views.front()
               ? name
               : fmt::format("{}.{}", name,
                             view.chooseName != nullptr && offers(view) ? view.chooseName(settings)
                                                                        : std::string(view.name));
}

std::string Step::titleOf(const View& view) const
{
    if (isStandard() && recipe->title.empty())
        return fmt::format("{}{}", view.title, contains(viewsWithOwnNames, &view) ? "" : " (standard)");
    return &view == filter->views.front() ? title()
                                          : fmt::format("{}: {}", title(),
                                                        view.chooseName != nullptr ? view.chooseName(settings)
                                                                                   : std::string(view.title));
}

std::string Step::detailedTitleOf(const View& view) const
{
    if (isBypassed())
        return titleOf(view) + ", bypassed";
    return titleOf(view) +
           (view.detail != nullptr && fixedParamOf(*this) == nullptr ? view.detail(settings) : "");
}

std::string Step::titleOf(const PassInfo& pass) const
{
    if (hasFiltersOwnNames(*this))
        return std::string(pass.title);
    return &pass == &filter->passes.front() ? title() : fmt::format("{}: {}", title(), pass.title);
}

std::vector<const Param*> Step::params() const
{
    std::vector<const Param*> own =
        fixedParamOf(*this) != nullptr ? std::vector{filter->mainInput()} : filter->params;
    addMissing(own, filter->declaredParams(settings));
    if (!filter->readsFrame())
        own.push_back(&stepBypass);
    return own;
}

std::string Step::keyOf(const Param& param) const
{
    if (hasFiltersOwnNames(*this) && &param != &stepBypass)
        return std::string(param.key);
    const bool hasFiltersName = param.key.substr(0, param.key.find('.')) == filter->name;
    return fmt::format("{}.{}", name, param.key.substr(hasFiltersName ? filter->name.size() + 1 : 0));
}

std::string Step::mainInput() const
{
    return filter->mainInput() != nullptr ? settings.text(*filter->mainInput()) : "source";
}

std::string Step::usualOutput() const
{
    return filter->handsOn != nullptr ? nameOf(*filter->handsOn) : mainView();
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
