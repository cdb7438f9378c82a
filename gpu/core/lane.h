#pragma once

#include "core/image.h"
#include "core/plan.h"
#include "core/timings.h"

#include <map>

namespace kernelcam {

struct ViewImage {
    const View* view;
    Image image;
};

// How frames reach the GPU and results come back.
enum class MemoryMode : std::uint8_t {
    ZeroCopy, // Kernels read and write mapped host memory.
    Copy,     // DMA up, kernels on device memory, DMA down.
    Resident, // As Copy, with the transfers left out of the time: for benchmarks.
};

struct Work {
    const Image& frame;
    const Plan& plan;
    const std::vector<ViewImage>& results; // To be filled.
    Report& report;                        // Likewise.
    MemoryMode memory;
    Job job; // The lane adds its own addresses.
};

// One set of filter state, on one engine.
class Lane {
public:
    Lane() = default;
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    virtual ~Lane() = default;

    // Returns once the results are in host memory.
    virtual Timings run(Work work) = 0;

protected:
    // A filter's pass lives, with its memory, for as long as the plans keep using it.
    void keepPassesFor(const Plan& plan, PassFactory Filter::* factory)
    {
        std::erase_if(passes_, [&](const auto& entry) {
            return std::ranges::find(plan.filters, entry.first) == plan.filters.end();
        });
        for (const Filter* filter : plan.filters) {
            if (!passes_.contains(filter))
                passes_.emplace(filter, (filter->*factory)());
        }
    }

    // Calls `visit(filter, pass)` for those that work on this frame.
    template <typename Visit> void forEachPass(const Plan& plan, Visit visit)
    {
        for (const Filter* filter : plan.filters) {
            if (!contains(plan.resting, *filter))
                visit(*filter, *passes_.at(filter));
        }
    }

    void gatherReport(const Work& work)
    {
        if (work.job.continuity != Continuity::LeadIn)
            forEachPass(work.plan, [&](const Filter&, Pass& pass) { pass.report(work.job, work.report); });
    }

private:
    std::map<const Filter*, std::unique_ptr<Pass>> passes_;
};

} // namespace kernelcam
