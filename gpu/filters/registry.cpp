#include "filters/registry.h"

#include "core/error.h"
#include "core/text.h"
#include "every_filter.h" // CMake writes it: filters/NAME/NAME.h, for each NAME.

#include <fmt/format.h>

namespace kernelcam {
namespace {

template <typename Declaration>
const Declaration& findByName(const std::vector<const Declaration*>& declarations,
                              std::string_view Declaration::* nameOf, std::string_view typed,
                              std::string_view kind)
{
    std::string name = lowerCase(trimmed(typed));
    if (name == "gray")
        name = "grey";
    std::vector<std::string_view> known;
    for (const Declaration* declaration : declarations) {
        if (declaration->*nameOf == name)
            return *declaration;
        known.push_back(declaration->*nameOf);
    }
    const auto nearest = nearestWord(name, known);
    throw UsageError(fmt::format("There is no {} {}. {}`kernelcam params` lists them all.", kind,
                                 inQuotes(typed), nearest ? fmt::format("Did you mean {}? ", *nearest) : ""));
}

} // namespace

const std::vector<Filter>& allFilters()
{
    // clang-format off
    static const std::vector<Filter> filters{
        ingestFilter(),
        blurFilter(),
        sobelFilter(),
        fusedEdgesFilter(),
        gradientXFilter(),
        gradientYFilter(),
        directionFilter(),
        thresholdFilter(),
        cannyFilter(),
        convolveFilter(),
        swapFilter(),
        medianFilter(),
        motionFilter(),
        foregroundFilter(),
        overlayFilter(),
        flowFilter(),
        flowColoursFilter(),
        flowArrowsFilter(),
    };
    // clang-format on
    return filters;
}

const std::vector<const Param*>& allParams()
{
    static const auto params = [] {
        std::vector<const Param*> all;
        for (const Filter& filter : allFilters())
            addMissing(all, filter.params);
        return all;
    }();
    return params;
}

const Views& allViews()
{
    static const auto views = [] {
        Views all;
        for (const Filter& filter : allFilters()) {
            addMissing(all, filter.views);
            addMissing(all, filter.variants);
        }
        std::erase_if(all, [](const View* view) { return !view->isPicture(); });
        return all;
    }();
    return views;
}

const std::vector<Workspace>& allWorkspaces()
{
    static const auto workspaces = [] {
        std::vector<Workspace> all;
        for (const Filter& filter : allFilters())
            all.insert(all.end(), filter.workspaces.begin(), filter.workspaces.end());
        return all;
    }();
    return workspaces;
}

const Views& defaultViews()
{
    return allWorkspaces().front().views;
}

const Param& findParam(std::string_view key)
{
    return findByName(allParams(), &Param::key, key, "parameter");
}

const View& findView(std::string_view name)
{
    return findByName(allViews(), &View::name, name, "view");
}

Assignment parseAssignment(std::string_view text)
{
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw UsageError(
            fmt::format("The setting {} has no value. Write KEY=VALUE, as in blur.sigma=2.", inQuotes(text)));
    }
    const Param& param = findParam(text.substr(0, equals));
    return {&param, parseValue(param, text.substr(equals + 1))};
}

Views parseViews(std::string_view names)
{
    Views views;
    for (const std::string_view name : split(names, ','))
        addMissing(views, {&findView(name)});
    return views;
}

} // namespace kernelcam
