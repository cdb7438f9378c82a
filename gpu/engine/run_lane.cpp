#include "engine/run_lane.h"

#include "filters/ingest/ingest.h"
#include "filters/registry.h"
#include "filters/stats/stats.h"

namespace kernelcam {
namespace {

Plan planOf(const Request& request, Views wanted, const View* given)
{
    if (request.histogramOf != nullptr && request.histogramOf != given)
        addMissing(wanted, {request.histogramOf});
    Plan plan = makePlan(allFilters(), request.settings, std::move(wanted), StandIns::Allowed, given);
    if (request.histogramOf != nullptr) {
        plan.filters.push_back(&histogramFilter());
        if (request.histogramOf != given)
            addMissing(plan.inputs, {request.histogramOf});
    }
    return plan;
}

bool readsFrameOnce(const Plan& plan, const Settings& settings)
{
    if (plan.filters.size() != 1)
        return plan.filters.empty();
    const auto streamsInput = plan.filters.front()->streamsInput;
    return streamsInput != nullptr && streamsInput(settings);
}

// The rest keep their passes, and so their memory.
void restAllButThoseThatLookBack(Plan& plan, const Settings& settings)
{
    Views needed;
    for (auto at = plan.filters.rbegin(); at != plan.filters.rend(); ++at) {
        const Filter& filter = **at;
        const auto isNeeded = [&](const View* view) { return contains(needed, *view); };
        if (!filter.looksBack && std::ranges::none_of(filter.views, isNeeded))
            plan.resting.push_back(&filter);
        else if (filter.inputs != nullptr)
            addMissing(needed, filter.inputs(settings));
    }
}

} // namespace

Output runLane(Lane& lane, MemoryMode memory, const ImagePool& pool, const Request& request)
{
    const Image& frame = request.frame;
    const Settings& settings = request.settings;
    const auto orientation = Orientation::from(settings);
    const Size size = orientation.turn(frame.layout.size());
    const bool frameIsSource =
        frame.buffer && frame.layout.format == PixelFormat::Bgr && orientation.changesNothing();

    Output output;
    Views computed;
    std::vector<ViewImage> results;
    for (const View* view : request.views) {
        if (output.find(*view) != nullptr)
            continue;
        if (view == &sourceView && frameIsSource) {
            output.views.push_back({view, frame});
            continue;
        }
        computed.push_back(view);
        results.push_back({view, pool.acquire({size.width, size.height, view->formatUnder(settings)})});
        output.views.push_back(results.back());
    }

    Job job{settings, frame, size, request.continuity, request.wantsReadouts, request.histogramOf};
    job.frameView = frameIsSource ? &sourceView : nullptr;
    Plan plan = planOf(request, computed, job.frameView);
    if (frameIsSource && memory == MemoryMode::ZeroCopy && !readsFrameOnce(plan, settings)) {
        job.frameView = nullptr;
        plan = planOf(request, computed, nullptr);
    }
    if (request.continuity == Continuity::LeadIn)
        restAllButThoseThatLookBack(plan, settings);
    output.timings = lane.run({frame, plan, results, output.report, memory, std::move(job)});
    return output;
}

} // namespace kernelcam
