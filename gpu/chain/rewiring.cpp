#include "chain/rewiring.h"

#include "base/text.h"

namespace kernelcam {
namespace {

// The many standard steps that read the source or the grey are no part of the user's row, and are left alone.
// So is a step that reads another's table.
std::vector<Edit::Setting> redirected(const Chain& chain, const Step& from, const std::string& to)
{
    std::vector<Edit::Setting> settings;
    for (const Step& step : chain.steps()) {
        const Param* input = step.filter->mainInput();
        const bool isInRow = !step.isStandard() || (from.isStandard() && !from.filter->readsFrame());
        if (input != nullptr && input->table == nullptr && isInRow && step.mainInput() == from.usualOutput())
            settings.push_back({step.keyOf(*input), to});
    }
    return settings;
}

} // namespace

Chain withStepInserted(const Chain& chain, const std::string& name, const Filter& filter,
                       const std::string& after)
{
    const Chain added =
        withEdit(chain, {.steps = {{.name = name, .filter = std::string(filter.name), .after = after}}});
    return withEdit(added,
                    {.settings = redirected(chain, chain.step(after), added.step(name).usualOutput())});
}

Chain withStepDuplicated(const Chain& chain, const std::string& name, const std::string& copyName)
{
    const Step& original = chain.step(name);
    const Chain added = withEdit(chain, {.steps = {{copyName, std::string(original.filter->name)}}});
    std::vector<Step> steps = added.steps();
    std::ranges::find(steps, copyName, &Step::name)->settings = original.settings;
    return Chain(std::move(steps), chain.options());
}

const Step* stepBefore(const Chain& chain, const Step& step)
{
    if (step.filter->mainInput() == nullptr || step.filter->mainInput()->table != nullptr)
        return nullptr;
    const Step* maker = chain.view(step.mainInput()).step;
    return maker->filter->mainInput() != nullptr && maker->usualOutput() == step.mainInput() &&
                   maker->isStandard() == step.isStandard()
               ? maker
               : nullptr;
}

Chain withStepMovedEarlier(const Chain& chain, const std::string& name)
{
    const Step& step = chain.step(name);
    const Step* before = stepBefore(chain, step);
    if (before == nullptr)
        throw UsageError("The step " + inQuotes(name) + " cannot come any earlier.");
    Edit edit{.settings = redirected(chain, step, before->usualOutput())};
    edit.settings.push_back({step.keyOf(*step.filter->mainInput()), before->mainInput()});
    edit.settings.push_back({before->keyOf(*before->filter->mainInput()), step.usualOutput()});
    return withEdit(chain, edit);
}

} // namespace kernelcam
