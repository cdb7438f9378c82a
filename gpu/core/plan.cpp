#include "core/plan.h"

namespace kernelcam {

Plan makePlan(const std::vector<Filter>& filters, const Settings& settings, Views wanted, StandIns standIns,
              const View* given)
{
    Plan plan;
    for (std::size_t remaining = filters.size(); remaining > 0; --remaining) {
        const Filter* filter = &filters[remaining - 1];
        if (filter->standsIn != nullptr &&
            (standIns == StandIns::Ignored || !filter->standsIn(settings, wanted)))
            continue;
        if (std::erase_if(wanted, [&](const View* view) { return contains(filter->views, *view); }) == 0)
            continue;
        plan.filters.insert(plan.filters.begin(), filter);
        if (filter->inputs != nullptr) {
            Views inputs = filter->inputs(settings);
            std::erase(inputs, given);
            addMissing(plan.inputs, inputs);
            addMissing(wanted, inputs);
        }
    }
    return plan;
}

} // namespace kernelcam
