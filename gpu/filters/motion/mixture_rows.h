#pragma once

#include "filters/motion/mog.h"
#include "filters/motion/mog2.h"

namespace kernelcam {

struct MixtureBand {
    Plane source;
    Plane levels; // It may be null.
    int width;
    int top;
    int bottom;
};

void classifyRows(const Mog& method, const MixtureBand& band);
void classifyRows(const Mog2& method, const MixtureBand& band);

} // namespace kernelcam
