#pragma once

#include "core/image_view.h"

#include <optional>
#include <string>
#include <vector>

namespace kernelcam {

struct BenchResult {
    Size size;
    std::string engine;
    double medianUs;
    double p99Us;
    // This is the median time of the whole call, which on a GPU is more than its events measure.
    double wallUs;
};

// These are the results of one workload.
using BenchResults = std::vector<BenchResult>;

inline constexpr std::array<Size, 4> usualBenchSizes{{{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}}};

// The smallest size comes first.
std::vector<Size> sizesIn(const BenchResults& results);

// Returns how many times as fast as the CPU the GPU is, host to host and by the wall clock. It returns
// nothing without a GPU.
std::optional<double> gpuLeadAt(const BenchResults& results, Size size);

// Returns the smallest size from which the GPU wins at every size that was timed.
std::optional<Size> gpuWinsFrom(const BenchResults& results);

// Says the same in words, such as "The GPU is faster from 1280x720 up."
std::string verdictOn(const BenchResults& results);

} // namespace kernelcam
