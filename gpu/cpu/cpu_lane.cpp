#include "cpu/cpu_lane.h"

namespace kernelcam {
namespace {

class CpuLane final : public Lane {
public:
    explicit CpuLane(SharedClock clock) : clock_(std::move(clock)) {}

    Timings run(Work work) override
    {
        Job& job = work.job;
        for (const auto& [view, image] : work.results)
            job.slots.push_back({view, {image.planes[0], {}}});
        std::vector<Image> intermediates;
        for (const View* view : work.plan.inputs) {
            if (job.output(*view))
                continue;
            intermediates.push_back(
                scratch_.acquire({job.size.width, job.size.height, view->formatUnder(job.settings)}));
            job.slots.push_back({view, {intermediates.back().planes[0], {}}});
        }

        keepPassesFor(work.plan, &Filter::makeCpuPass);
        Timings timings;
        forEachPass(work.plan, [&](const Filter& filter, Pass& pass) {
            const auto start = clock_->now();
            pass.run(job);
            timings.passes.push_back({filter.title, clock_->millisecondsSince(start)});
        });
        gatherReport(work);
        return timings;
    }

private:
    SharedClock clock_;
    ImagePool scratch_;
};

} // namespace

std::unique_ptr<Lane> makeCpuLane(SharedClock clock)
{
    return std::make_unique<CpuLane>(std::move(clock));
}

} // namespace kernelcam
