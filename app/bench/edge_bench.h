#pragma once

#include "cuda/device.h"

namespace kernelcam {

struct BenchResult {
    std::string engine;
    double medianUs;
    double p99Us;
};

// BGR in; grey, blurred and Sobel out. The engines take turns, so that a busy moment slows them
// alike, and each one's output is checked against OpenCV's first. Throws Error if one is wrong.
std::vector<BenchResult> benchEdges(Size size, const std::optional<GpuInfo>& gpu);

} // namespace kernelcam
