#pragma once

#include "pipeline/result.h"

namespace kernelcam {

// Lowers a filter's working size while the CPU cannot keep up with a live source, and raises it again.
class Governor {
public:
    // Empty if the settings can stand.
    std::optional<Settings> lower(const Settings& settings, const Views& views) const;

    // Learns from a result that `wanted` was asked for, and notes on it whatever was lowered.
    void observe(Result& result, const Settings& wanted);

private:
    static constexpr double unlimited = 1e9;

    double most_ = unlimited;
    int slowFrames_ = 0;
    int quickFrames_ = 0;
};

} // namespace kernelcam
