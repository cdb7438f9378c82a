#pragma once

#include "filters/resize/resize.h"
#include "filters/resize/resizer.h"

namespace kernelcam {

template <PassRunner Runner> class ResizePass final : public Pass {
public:
    void run(const Job& job) override
    {
        const Runner runner(job);
        const Size from = job.inputs[0].layout.size();
        refusal_ = refusalToResize(job.settings, from);
        if (!refusal_.empty())
            runner.paint({job.outputs[0].layout.rowBytes(0), job.size.height}, job.output(),
                         [] KERNELCAM_SHARED(int, int) { return std::uint8_t{0}; });
        else if (job.inputIsColour())
            resizer_.template resize<Colour>(runner, job.input(), from, job.output(), job.size);
        else
            resizer_.template resize<std::uint8_t>(runner, job.input(), from, job.output(), job.size);
    }

    void report(const Job& /*job*/, Report& report) override
    {
        if (!refusal_.empty())
            report.status = StepStatus::refused(refusal_);
    }

private:
    std::string refusal_;
    Resizer<Runner> resizer_;
};

KERNELCAM_GPU_PASS(ResizePass)

} // namespace kernelcam
