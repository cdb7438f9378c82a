#pragma once

#include "core/image_view.h"

#include <cmath>

// This is one iteration of Zach, Pock and Bischof's TV-L1 (2007), for one pixel, on both engines.
namespace kernelcam {

// Describes a level of the pyramid: the size and the row length of each of its planes of floats.
struct Level {
    Size size{};
    int stride = 0;

    Level() = default;
    explicit Level(Size of) : size(of), stride(roundUp(of.width, 32)) {}
    bool operator==(const Level&) const = default;

    KERNELCAM_HOST_DEVICE int at(int x, int y) const { return y * stride + x; }
    std::size_t count() const { return static_cast<std::size_t>(stride) * size.height; }
};

using FlowPlanes = std::array<float*, 2>; // These are u, which points right, and v, which points down.
using DualPlanes = std::array<float*, 4>; // These are u's duals across and down, and then v's.
using TermPlanes = std::array<float*, 3>; // These are the fields of DataTerm.

// Near the flow at which it was warped, a pixel's change of brightness is rest + gx u + gy v.
struct DataTerm {
    float gx;
    float gy;
    float rest;
};

// Describes several iterations over a level, from one set of planes into another.
struct Relaxation {
    Level level;
    TermPlanes terms;
    FlowPlanes flowIn;
    FlowPlanes flowOut;
    DualPlanes dualIn;
    DualPlanes dualOut;
    bool dualsAreZero;
    float reach; // This is lambda * theta, which says how far the data may pull the flow in one iteration.
    int iterations;
};

inline constexpr float theta = 0.3F;
inline constexpr float dualStep = 0.25F / theta;

// The GPU's fast operations differ from the CPU's by a few units in the last place, which does the method no
// harm.
KERNELCAM_HOST_DEVICE float multiplyAdd(float one, float other, float addend)
{
#ifdef __CUDA_ARCH__
    return fmaf(one, other, addend);
#else
    return one * other + addend;
#endif
}

KERNELCAM_HOST_DEVICE float quickReciprocal(float value)
{
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / value;
#endif
}

KERNELCAM_HOST_DEVICE float quickRoot(float value)
{
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return sqrtf(value);
#endif
}

// Pulls the flow towards constant brightness, and then towards its neighbours.
KERNELCAM_HOST_DEVICE void stepFlow(float& u, float& v, DataTerm term, float divergenceU, float divergenceV,
                                    float reach)
{
    const float change = multiplyAdd(term.gx, u, multiplyAdd(term.gy, v, term.rest));
    const float steepness = multiplyAdd(term.gx, term.gx, multiplyAdd(term.gy, term.gy, 1e-6F));
    const float wanted = -change * quickReciprocal(steepness);
#ifdef __CUDA_ARCH__
    const float pull = fminf(fmaxf(wanted, -reach), reach);
#else
    const float pull = clamped(wanted, -reach, reach);
#endif
    u = multiplyAdd(theta, divergenceU, multiplyAdd(pull, term.gx, u));
    v = multiplyAdd(theta, divergenceV, multiplyAdd(pull, term.gy, v));
}

// Moves one component's dual vector along that component's forward differences.
KERNELCAM_HOST_DEVICE void stepDual(float& across, float& down, float riseAcross, float riseDown)
{
    const float length = quickRoot(multiplyAdd(riseAcross, riseAcross, riseDown * riseDown));
    const float shrink = quickReciprocal(multiplyAdd(dualStep, length, 1));
    across = multiplyAdd(dualStep, riseAcross, across) * shrink;
    down = multiplyAdd(dualStep, riseDown, down) * shrink;
}

} // namespace kernelcam
