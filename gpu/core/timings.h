#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

namespace kernelcam {

using Clock = std::chrono::steady_clock;

inline double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

struct PassTime {
    std::string_view name;
    double ms;
};

struct Timings {
    std::optional<double> gpuMs;  // By cudaEvent, so never set on the CPU.
    double wallMs = 0;            // The whole call into the engine.
    std::vector<PassTime> passes; // By the clock of the engine that ran them.
};

} // namespace kernelcam
