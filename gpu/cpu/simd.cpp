#include "cpu/simd.h"

#include <cstring>

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kernelcam::HWY_NAMESPACE {
namespace {

std::int64_t target()
{
    return HWY_TARGET;
}

void streamRows(Plane from, Plane to, Rect bytes)
{
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::ScalableTag<std::uint8_t> tag;
    const auto lanes = static_cast<int>(hn::Lanes(tag));
    for (int y = bytes.y; y < bytes.y + bytes.size.height; ++y) {
        int x = 0;
        for (; lanes > 1 && x + lanes <= bytes.size.width; x += lanes)
            hn::Stream(hn::LoadU(tag, from.row(y) + x), tag, to.row(y) + x);
        std::memcpy(to.row(y) + x, from.row(y) + x, bytes.size.width - x);
    }
    hwy::FlushStream();
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(target);
HWY_EXPORT(streamRows);

void copyPastCaches(Plane from, Plane to, Rect bytes)
{
    HWY_DYNAMIC_DISPATCH(streamRows)(from, to, bytes);
}

std::string simdTargetName()
{
    const std::string name = hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)());
    return name.starts_with("AVX3") ? "AVX-512" : name;
}

void limitToAvx2()
{
    hwy::DisableTargets(HWY_AVX2 - 1);
}

bool dispatchesToAvx2()
{
    return HWY_DYNAMIC_DISPATCH(target)() <= HWY_AVX2; // Better targets have lower numbers.
}

} // namespace kernelcam
#endif
