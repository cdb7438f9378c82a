#pragma once

#include "bench/workloads.h"
#include "cuda/device.h"

namespace kernelcam {

struct BenchResult {
    std::string engine;
    double medianUs;
    double p99Us;
    double wallUs; // The median of the whole call, which on a GPU is more than its events measure.
};

// Runs a workload on every engine, on a source scaled to `size`. The engines take turns, so that a
// busy moment slows them alike. Each one's output is checked first; throws Error if one is wrong.
std::vector<BenchResult> race(const Workload& workload, const std::string& source, Size size,
                              const std::optional<GpuInfo>& gpu);

} // namespace kernelcam
