#include "chain/standard_steps.h"

#include "chain/chain.h"
#include "filters/registry.h"

#include <utility>

namespace kernelcam {
namespace {

// A new filter needs no recipe, because `--add` makes a step of any filter.
constexpr std::array<Recipe, 14> recipes{{
    {"input"},
    {"blur"},
    {"sobel"},
    {"threshold"},
    {"canny"},
    {"kernel"},
    {"swap-rb"},
    {"median"},
    {"motion"},
    {"mask-mog", "motion", "motion", "motion.method", "mog", "MOG"},
    {"mask-mog2", "motion", "motion", "motion.method", "mog2", "MOG2"},
    {"mask-gmg", "motion", "motion", "motion.method", "gmg", "GMG"},
    {"mask-fgd", "motion", "motion", "motion.method", "fgd", "FGD"},
    {"flow"},
}};

// `step` keeps its input and its bypass, unless it is new.
void shareSettings(Step& step, const Step& owner, bool isNew)
{
    const Settings own = std::exchange(step.settings, owner.settings);
    step.settings.set(*fixedParamOf(step), std::string(step.recipe->fixedValue));
    step.settings.set(stepBypass, own.value(stepBypass));
    if (!isNew)
        step.settings.set(*step.filter->mainInput(), own.value(*step.filter->mainInput()));
}

void giveNames(Step& step, const std::vector<Step>& others)
{
    const auto holderOf = [&](std::string_view name) {
        const auto found = std::ranges::find(others, name, &Step::name);
        return found == others.end() ? nullptr : &*found;
    };
    const Step* standIn = holderOf(step.recipe->name);
    step.name = std::string(standIn != nullptr ? standardPrefix : "") + std::string(step.recipe->name);
    step.viewsWithOwnNames.clear();
    for (const View* view : step.filter->views) {
        if (step.recipe->sharesWith.empty() && holderOf(view->name) == nullptr &&
            (standIn == nullptr || counterpartOf(*view, step, *standIn) == nullptr))
            step.viewsWithOwnNames.push_back(view);
    }
}

} // namespace

std::vector<Step> withStandardSteps(std::vector<Step> steps)
{
    std::vector<Step> all;
    for (const Recipe& recipe : recipes) {
        const auto found = std::ranges::find(steps, &recipe, &Step::recipe);
        const bool isNew = found == steps.end();
        all.push_back(isNew ? Step{.name = {}, .filter = &findFilter(recipe.filter), .recipe = &recipe}
                            : *found);
        if (!recipe.sharesWith.empty())
            shareSettings(all.back(),
                          all[std::ranges::find(recipes, recipe.sharesWith, &Recipe::name) - recipes.begin()],
                          isNew);
    }
    std::erase_if(steps, [](const Step& step) { return step.isStandard(); });
    for (Step& step : all)
        giveNames(step, steps);
    for (Step& step : steps) {
        step.viewsWithOwnNames.clear();
        all.push_back(std::move(step));
    }
    return all;
}

std::string_view standardNameOf(const Step& step, const View& view)
{
    if (step.recipe->sharesWith.empty())
        return view.name;
    return &view == step.filter->views.front() ? step.recipe->name : "";
}

const View* counterpartOf(const View& view, const Step& standard, const Step& standIn)
{
    if (&view == standard.filter->views.front())
        return standIn.filter->views.front();
    return standIn.filter == standard.filter ? &view : nullptr;
}

const Param* fixedParamOf(const Step& step)
{
    if (!step.isStandard() || step.recipe->sharesWith.empty())
        return nullptr;
    return *std::ranges::find(step.filter->params, step.recipe->fixedKey, &Param::key);
}

bool isStandardName(std::string_view name)
{
    return Chain().findStandardView(name).has_value();
}

bool isReservedName(std::string_view name)
{
    const Chain plain;
    const auto startsKey = [name](const Control& control) {
        return std::string_view(control.key).substr(0, control.key.find('.')) == name;
    };
    return name == "version" || name == "views" || name == plain.frameStep().name ||
           name == plain.frameStep().mainView() ||
           (plain.findStep(name) == nullptr && std::ranges::any_of(plain.controls(), startsKey));
}

} // namespace kernelcam
