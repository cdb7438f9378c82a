#include "engine/lane.h"
#include "base/error.h"
#include <utility>

namespace kernelcam {
namespace {

StepReport& reportFor(ChainOutput& output, const std::string& step)
{
    if (output.reportOf(step) == nullptr)
        output.steps.emplace_back().step = step;
    return *std::ranges::find(output.steps, step, &StepReport::step);
}

std::optional<Point> probeFor(const Plan& plan, const Plan::Node& node, const Request& request)
{
    if (!request.probe)
        return std::nullopt;
    const Geometry probed =
        request.probedView.empty()
            ? Geometry{plan.size}
            : request.wanted.chain.geometryOf(request.probedView, plan.size, request.pictures);
    return probed.pixelIn(node.geometry, *request.probe);
}

void setScalingApart(Timings& timings)
{
    const auto scaling = std::ranges::find(timings.passes, renderingPass().title, &PassTime::name);
    timings.scalingMs = scaling->ms;
    if (timings.gpuMs)
        *timings.gpuMs -= scaling->ms;
    timings.passes.erase(scaling);
}

} // namespace

bool Lane::decode(const Image& frame)
{
    if (decoded_.jpeg == frame.jpeg)
        return true;
    decoded_ = {};
    const std::optional<ImageView> pixels = decoder_->decode(*frame.jpeg, stream());
    if (pixels && pixels->layout.size() == frame.layout.size())
        decoded_ = {*pixels, nullptr, frame.jpeg, stream() != nullptr};
    return static_cast<bool>(decoded_);
}

Output Lane::process(const Request& request, MemoryMode memory)
{
    if (request.frame.isCompressed() && !decode(request.frame))
        throw Error("The frame is a damaged JPEG, or is not a baseline one.");
    const Image& frame = request.frame.isCompressed() ? decoded_ : request.frame;
    const TimePoint planned = SteadyClock::now();
    const Plan& plan = plans_.planFor(request, memory == MemoryMode::ZeroCopy && !frame.isOnDevice);
    const double planningMs = millisecondsSince(planned);
    const std::vector<Pass*> passes = passes_.passesFor(plan, request, stream());

    Output output;
    std::vector<Image> images(plan.planes.size());
    images[Plan::framePlane] = frame;
    output.size = plan.size;
    for (const auto& [name, plane, isPinned] : plan.views) {
        if (plan.planes[plane].format == PixelFormat::Table) // A table comes back in its step's report.
            continue;
        if (!images[plane])
            images[plane] = acquire(plan.planes[plane].layout());
        (isPinned ? output.pinned.views : output.views).push_back({name, images[plane]});
    }

    std::vector<RenderTarget> renderings;
    for (const Rendering& rendering :
         request.continuity == Continuity::LeadIn ? std::span<const Rendering>() : request.renderings)
        renderings.push_back(
            {&rendering,
             placeOfRendering(output.renderings.emplace_back(acquire(rendering.layout())), memory)});

    runPasses(plan, passes, begin(plan, images, memory), request, renderings);
    output.timings = finish();
    if (request.continuity != Continuity::LeadIn)
        gatherReports(plan, passes, request, output);
    if (output.timings.waitingMs > 0)
        output.timings.waitingMs += planningMs;
    if (!renderings.empty())
        setScalingApart(output.timings);
    if (const StepReport* refused = output.firstRefusal())
        passes_.makeRoomFor(refused->step);
    return output;
}

Job Lane::jobFor(const Plan& plan, const Plan::Node& node, const Request& request) const
{
    const bool isRestarted =
        node.pass->memory == Memory::Model && contains(request.restartedSteps, node.step);
    const auto isWantedTable = [&](Plan::Node::Output output) {
        return plan.planes[output.plane].format == PixelFormat::Table && plan.planes[output.plane].isWanted;
    };
    return {.settings = node.settings,
            .size = node.geometry.size,
            .continuity = isRestarted ? Continuity::Fresh : request.continuity,
            .wantsReadings = request.wantsReadings,
            .probe = probeFor(plan, node, request),
            .stream = stream(),
            .crossesBus = plan.crossesBus,
            .time = request.time,
            .urgency = request.urgency,
            .trust = request.trust,
            .pictures = request.pictures,
            .toInput = node.toInput,
            .realSize = node.geometry.realSize ? &*node.geometry.realSize : nullptr,
            .wantsWholeTable = request.wantsEveryTable || std::ranges::any_of(node.outputs, isWantedTable)};
}

std::shared_ptr<const Table> Lane::earlyTable(const Plan& plan, const std::vector<Pass*>& passes, int plane,
                                              const Request& request)
{
    const auto maker = std::ranges::find_if(plan.nodes, [plane](const Plan::Node& node) {
        return std::ranges::any_of(node.outputs,
                                   [plane](const auto& output) { return output.plane == plane; });
    });
    wait();
    Report report;
    passes[maker - plan.nodes.begin()]->report(jobFor(plan, *maker, request), report);
    return report.table;
}

void Lane::runPasses(const Plan& plan, const std::vector<Pass*>& passes, const std::vector<Place>& places,
                     const Request& request, std::span<const RenderTarget> renderings)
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
            outputs.push_back({view, places[plane].written, plan.planes[plane].layout()});
        Job job = jobFor(plan, node, request);
        job.inputs = inputs;
        job.outputs = outputs;
        job.renderings = renderings;
        std::vector<std::shared_ptr<const Table>> owners;
        std::vector<const Table*> tables;
        for (const int plane : node.inputs) {
            if (plan.planes[plane].format == PixelFormat::Table)
                tables.push_back(owners.emplace_back(earlyTable(plan, passes, plane, request)).get());
        }
        job.tables = tables;
        passes[i]->run(job);
        endPass(node.title);
    }
}

void Lane::gatherReports(const Plan& plan, const std::vector<Pass*>& passes, const Request& request,
                         Output& output)
{
    // The times are in the order of the nodes. The times of transfers may come before and after them.
    auto time = output.timings.passes.begin();
    for (std::size_t i = 0; i < plan.nodes.size(); ++i) {
        const Plan::Node& node = plan.nodes[i];
        time = std::ranges::find(time, output.timings.passes.end(), node.title, &PassTime::name);
        double& ms = time++->ms;
        const Job job = jobFor(plan, node, request);
        if (node.pass == &renderingPass())
            continue;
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
            if (const std::optional<double> own = std::exchange(report.ownMs, std::nullopt)) {
                const double waited = std::exchange(ms, *own) - *own;
                output.timings.waitingMs += waited;
                if (output.timings.gpuMs)
                    *output.timings.gpuMs -= waited;
            }
            report.ms += ms;
            report.isFused = report.isFused || !node.fusedSteps.empty();
            if (node.isShared)
                (reportFor(output.pinned, step) = report).sharedMs = report.ms;
        }
    }
}

} // namespace kernelcam
