#include "cpu/threads.h"
#include "filters/swap/swap.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/swap/swap_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {
namespace {

// Rows are padded, so the last vector is whole too.
void swapRow(const std::uint8_t* in, int width, std::uint8_t* out)
{
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<std::uint8_t, 64> d;
    for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
        prefetch(in + 3 * x + 2048);
        hn::Vec<decltype(d)> blue, green, red; // NOLINT(readability-isolate-declaration)
        hn::LoadInterleaved3(d, in + 3 * x, blue, green, red);
        hn::StoreInterleaved3(red, green, blue, d, out + 3 * x);
    }
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(swapRow);

namespace {

class CpuSwap final : public Pass {
public:
    void run(const Job& job) override
    {
        forEachBand(job.size, [&](int top, int bottom) {
            for (int y = top; y < bottom; ++y)
                HWY_DYNAMIC_DISPATCH(swapRow)(job.input().row(y), job.size.width, job.output().work.row(y));
        });
    }
};

} // namespace

std::unique_ptr<Pass> makeCpuSwap()
{
    return std::make_unique<CpuSwap>();
}

} // namespace kernelcam
#endif
