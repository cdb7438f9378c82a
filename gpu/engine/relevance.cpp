#include "engine/relevance.h"

#include "core/plan.h"
#include "filters/registry.h"

namespace kernelcam {
namespace {

Plan stagedPlan(const Settings& settings, Views views)
{
    for (const View*& view : views)
        view = &view->plain();
    return makePlan(allFilters(), settings, std::move(views), StandIns::Ignored);
}

} // namespace

std::vector<const Filter*> stagesOf(const Settings& settings, const Views& views)
{
    return stagedPlan(settings, views).filters;
}

std::vector<const Param*> paramsBehind(const Settings& settings, const Views& views)
{
    std::vector<const Param*> params;
    for (const View* view : views) {
        const Settings varied = settings.variedFor(*view);
        for (const Filter* filter : stagesOf(varied, {view})) {
            for (const Param* param : filter->params) {
                if (varied.applies(*param) && param != view->variant.param)
                    addMissing(params, {param});
            }
        }
    }
    // A stand-in's own switch must stay in view while it is off.
    Views needed = stagedPlan(settings, views).inputs;
    addMissing(needed, views);
    for (const Filter& filter : allFilters()) {
        if (filter.standsIn == nullptr)
            continue;
        Settings enabled = settings;
        for (const Param* param : filter.params)
            enabled.set(*param, defaultValue(*param));
        if (filter.standsIn(enabled, needed))
            addMissing(params, filter.params);
    }
    return params;
}

Views inputsBehind(const Settings& settings, const Views& views)
{
    Views inputs;
    for (const Filter* filter : stagesOf(settings, views)) {
        if (filter->explain != nullptr)
            addMissing(inputs, filter->inputs != nullptr ? filter->inputs(settings) : filter->views);
    }
    return inputs;
}

bool anyLooksBack(const Settings& settings, const Views& views)
{
    return std::ranges::any_of(stagesOf(settings, views), &Filter::looksBack);
}

} // namespace kernelcam
