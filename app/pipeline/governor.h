#pragma once

#include "pipeline/result.h"

namespace kernelcam {

// Lowers the size at which steps work while the CPU cannot keep up with a playing source, and raises it
// again. It acts on each parameter that declares `scalesWork`.
class Governor {
public:
    struct Lowered {
        Chain chain;
        std::vector<std::string> steps; // These are the steps that the governor has changed.
    };

    Lowered lower(const Chain& chain, const Views& views) const;

    // Learns from the time that a result took.
    void observe(const Result& result);

private:
    static constexpr double unlimited = 1e9;

    double most_ = unlimited;
    int slowFrames_ = 0;
    int quickFrames_ = 0;
};

} // namespace kernelcam
