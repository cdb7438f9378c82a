#pragma once

#include "core/portable.h"

namespace kernelcam::scalar {

// What cpu/floats_inl.h has for a vector of pixels, for a thread's one pixel.
using Floats = float;
using Mask = bool;
inline constexpr int floatLanes = 1;

// clang-format off
KERNELCAM_HOST_DEVICE bool any(bool mask) { return mask; }
KERNELCAM_HOST_DEVICE float select(bool mask, float yes, float no) { return mask ? yes : no; }
KERNELCAM_HOST_DEVICE float smaller(float a, float b) { return lesser(a, b); }
KERNELCAM_HOST_DEVICE float larger(float a, float b) { return greater(a, b); }
KERNELCAM_HOST_DEVICE float squareRoot(float a) { return sqrtf(a); }
template <typename T> KERNELCAM_HOST_DEVICE float loadFloats(const T* from) { return *from; }
template <typename T> KERNELCAM_HOST_DEVICE void storeFloats(float value, T* to) { *to = static_cast<T>(value); }
// clang-format on

} // namespace kernelcam::scalar
