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
};

} // namespace kernelcam
