#include "cpu/simd.h"

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace kernelcam::HWY_NAMESPACE {
namespace {

std::int64_t target()
{
    return HWY_TARGET;
}

} // namespace
} // namespace kernelcam::HWY_NAMESPACE

#if HWY_ONCE
namespace kernelcam {

HWY_EXPORT(target);

std::string simdTargetName()
{
    return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)());
}

bool dispatchesToAvx2()
{
    return HWY_DYNAMIC_DISPATCH(target)() <= HWY_AVX2; // Better targets have lower numbers.
}

} // namespace kernelcam
#endif
