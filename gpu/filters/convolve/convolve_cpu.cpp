#include "cpu/threads.h"
#include "filters/convolve/convolve_rows.h"

namespace kernelcam {
namespace {

class CpuConvolve final : public Pass {
public:
    void run(const Job& job) override
    {
        const Convolution& convolution = latest_.of(job);
        forEachBand(job.size, [&](int top, int bottom) { convolveRows(convolution, job, top, bottom); });
    }

private:
    LatestConvolution latest_;
};

} // namespace

std::unique_ptr<Pass> makeCpuConvolve()
{
    return std::make_unique<CpuConvolve>();
}

} // namespace kernelcam
