#pragma once

#include "core/portable.h"

namespace kernelcam::scalar {

// These are the operations of cpu/floats_inl.h, for the single pixel of a GPU's thread.
using Floats = float;
using Mask = bool;
inline constexpr int floatLanes = 1;

// clang-format off
KERNELCAM_HOST_DEVICE bool any(bool mask) { return mask; }
KERNELCAM_HOST_DEVICE float select(bool mask, float yes, float no) { return mask ? yes : no; }
KERNELCAM_HOST_DEVICE float smaller(float a, float b) { return lesser(a, b); }
KERNELCAM_HOST_DEVICE float larger(float a, float b) { return greater(a, b); }
KERNELCAM_HOST_DEVICE float multiplyAdd(float a, float b, float sum) { return fmaf(a, b, sum); }
KERNELCAM_HOST_DEVICE float squareRoot(float a) { return sqrtf(a); }
template <typename T> KERNELCAM_HOST_DEVICE float loadFloats(const T* from) { return *from; }
template <typename T> KERNELCAM_HOST_DEVICE void storeFloats(float value, T* to) { *to = static_cast<T>(value); }
// clang-format on

} // namespace kernelcam::scalar
