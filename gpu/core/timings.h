#pragma once

#include "core/clock.h"

#include <optional>
#include <string>
#include <vector>

namespace kernelcam {

struct PassTime {
    std::string name;
    double ms;
};

struct Timings {
    std::optional<double> gpuMs;  // By cudaEvent, so never set on the CPU.
    double wallMs = 0;            // The whole call into the engine.
    std::vector<PassTime> passes; // By the clock of the engine that ran them.
    double scalingMs = 0;         // For renderings. It is not among the passes, nor in `gpuMs`.

    double filtersMs() const { return gpuMs.value_or(wallMs - scalingMs); }
};

} // namespace kernelcam
