#include "engine/lane.h"
#include <utility>

namespace kernelcam {
namespace {

StepReport& reportFor(ChainOutput& output, const std::string& step)
{
    if (output.reportOf(step) == nullptr)
        output.steps.emplace_back().step = step;
    return *std::ranges::find(output.steps, step, &StepReport::step);
}

} // namespace

Output Lane::process(const Request& request, MemoryMode memory)
{
    const Plan& plan = plans_.planFor(request, memory == MemoryMode::ZeroCopy);
    const std::vector<Pass*> passes = passes_.passesFor(plan, request, stream());

    Output output;
    std::vector<Image> images(plan.planes.size());
    images[Plan::framePlane] = request.frame;
    for (const auto& [name, plane, isPinned] : plan.views) {
        if (plan.planes[plane].format == PixelFormat::Table) // It comes back in its step's report.
            continue;
        if (!images[plane])
            images[plane] = pool_.acquire({plan.size.width, plan.size.height, plan.planes[plane].format});
        (isPinned ? output.pinned.views : output.views).push_back({name, images[plane]});
    }

    runPasses(plan, passes, begin(plan, images, memory), request);
    output.timings = finish();
    if (request.continuity != Continuity::LeadIn)
        gatherReports(plan, passes, request, output);
    if (const StepReport* refused = output.firstRefusal())
        passes_.makeRoomFor(refused->step);
    return output;
}

Job Lane::jobFor(const Plan& plan, const Plan::Node& node, const Request& request) const
{
    const bool isRestarted =
        node.pass->memory == Memory::Model && contains(request.restartedSteps, node.step);
    return {.settings = node.settings,
            .size = plan.size,
            .continuity = isRestarted ? Continuity::Fresh : request.continuity,
            .wantsReadings = request.wantsReadings,
            .probe = request.probe,
            .stream = stream(),
            .crossesBus = plan.crossesBus,
            .time = request.time,
            .urgency = request.urgency,
            .trust = request.trust};
}

void Lane::runPasses(const Plan& plan, const std::vector<Pass*>& passes, const std::vector<Place>& places,
                     const Request& request)
{
    std::vector<ImageView> inputs;
    std::vector<Job::Output> outputs;
    for (std::size_t i = 0; i < plan.nodes.size(); ++i) {
        const Plan::Node& node = plan.nodes[i];
        if (request.continuity == Continuity::LeadIn && !node.leadsIn)
            continue;
        inputs.clear();
        outputs.clear();
        for (const int plane : node.inputs)
            inputs.push_back(places[plane].read);
        for (const auto [view, plane] : node.outputs)
            outputs.push_back({view, places[plane].written});
        Job job = jobFor(plan, node, request);
        job.inputs = inputs;
        job.outputs = outputs;
        passes[i]->run(job);
        endPass(node.title);
    }
}

void Lane::gatherReports(const Plan& plan, const std::vector<Pass*>& passes, const Request& request,
                         Output& output)
{
    // The times are in the order of the nodes, with perhaps those of transfers around them.
    auto time = output.timings.passes.begin();
    for (std::size_t i = 0; i < plan.nodes.size(); ++i) {
        const Plan::Node& node = plan.nodes[i];
        time = std::ranges::find(time, output.timings.passes.end(), node.title, &PassTime::name);
        const double ms = time++->ms;
        const Job job = jobFor(plan, node, request);
        if (node.step.empty()) {
            Report report;
            passes[i]->report(job, report);
            output.histogram = report.histogram;
            continue;
        }
        for (const std::string& step :
             node.fusedSteps.empty() ? std::span(&node.step, 1) : std::span(node.fusedSteps)) {
            StepReport& report = reportFor(node.isPinned ? output.pinned : output, step);
            passes[i]->report(job, report);
            report.ms += std::exchange(report.ownMs, std::nullopt).value_or(ms);
            report.isFused = report.isFused || !node.fusedSteps.empty();
            if (node.isShared)
                (reportFor(output.pinned, step) = report).sharedMs = report.ms;
        }
    }
}

} // namespace kernelcam
