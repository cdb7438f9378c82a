#pragma once

#include "core/portable.h"

#include <cmath>

namespace kernelcam {

// Returns the angle of (x, y) from the x axis towards the y axis, from 0 to 1 turn, to within 2e-6 of a turn.
// The libraries' atan2 differs between the engines and is not vectorised. The polynomial is Abramowitz and
// Stegun's 4.4.47.
KERNELCAM_HOST_DEVICE float turnsOf(float x, float y)
{
    const float across = fabsf(x);
    const float down = fabsf(y);
    const float slope = lesser(across, down) / greater(greater(across, down), 1e-30F);
    const float square = slope * slope;
    const float radians =
        slope *
        (0.9998660F +
         square * (-0.3302995F + square * (0.1801410F + square * (-0.0851330F + square * 0.0208351F))));
    const float inOctant = radians * 0.15915494F;
    const float inQuadrant = down > across ? 0.25F - inOctant : inOctant;
    const float inHalf = x < 0 ? 0.5F - inQuadrant : inQuadrant;
    return y < 0 ? 1 - inHalf : inHalf;
}

} // namespace kernelcam
