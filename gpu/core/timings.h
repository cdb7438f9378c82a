#pragma once

#include "base/clock.h"

#include <optional>
#include <string>
#include <vector>

namespace kernelcam {

struct PassTime {
    std::string name;
    double ms;
};

struct Timings {
    std::optional<double> gpuMs;  // This is measured by cudaEvent, so it is never set on the CPU.
    double wallMs = 0;            // This is the time of the whole call into the engine.
    std::vector<PassTime> passes; // Each is measured by the clock of the engine that ran it.
    double scalingMs = 0; // This is the time spent on renderings. It is not among the passes, nor in `gpuMs`.
    // Nor is this, which is spent on compiling users' kernels, and on handing frames to their processes.
    double waitingMs = 0;

    double filtersMs() const { return gpuMs.value_or(wallMs - scalingMs - waitingMs); }
};

} // namespace kernelcam
