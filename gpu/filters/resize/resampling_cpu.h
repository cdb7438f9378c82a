#pragma once

#include "filters/resize/resampling.h"

// A GPU makes each pixel of a resized picture in one go. A CPU goes across and then down, so that it can use
// whole vectors. Both give the same bytes.
namespace kernelcam {

// `output` must be padded, and `input` need not be.
struct Resampling {
    Plane input;
    Size from;
    Plane output;
    Size to;
    int channels;
};

void halveOnCpu(const Resampling& work);
void shrinkOnCpu(const Resampling& work, const Coverage* columns, const Coverage* rows, float scale);
void enlargeOnCpu(const Resampling& work, const LinearTap* columns, const LinearTap* rows);

} // namespace kernelcam
