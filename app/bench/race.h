#pragma once

#include "bench/results.h"
#include "bench/workloads.h"
#include "cuda/device.h"

namespace kernelcam {

struct RaceTerms {
    std::string footage; // If this is empty, the workload's own scene is used.
    int learningFrames;  // Workloads that keep a model learn from this many frames first.
    std::optional<GpuInfo> gpu;
    bool gpuOnly = false; // The CPU engine then only checks the answers.
};

// Runs a workload on every engine, on a source scaled to `size`. The engines take turns, so that a
// busy moment slows them alike. Each one's output is checked first; throws Error if one is wrong.
BenchResults race(const Workload& workload, Size size, const RaceTerms& terms);

} // namespace kernelcam
