#pragma once

#include "params/param.h"
#include "user_code/reading/reading.h"
#include "user_code/reading/sources.h"

#include <memory>

namespace kernelcam {

// Holds what a program's text says about how it is to be run. A trial may then improve the reading.
struct KernelFile {
    KernelReading reading{};
    // These are the sliders, any weights, and the mouse.
    std::vector<const Param*> sliders{};
    const Param* blockWidth = nullptr;
    const Param* blockHeight = nullptr;

    // The arguments are one or two inputs, the output, the two sides, and a number for each `slider:` line.
    // Such a kernel runs even if it writes next to nothing.
    bool hasPlainForm = false;

    // These are the program's files without their host code. Every line is where it was.
    std::vector<SourceFile> gpuSources{};
    std::vector<SourceFile> cpuSources{};
    std::vector<std::string>
        libraries{}; // These name the headers of ours that stand in for those it includes.
    std::vector<std::string> missingHeaders{};

    Diagnostics problems{};    // If there are any, it cannot be launched.
    Diagnostics cpuProblems{}; // These stop it only on the CPU.
    Diagnostics notes{};

    int line() const { return reading.launches.empty() ? 1 : reading.launches.back().line; }
    std::vector<const Param*> params() const;
};

// It never throws for bad code, runs none of it, and remembers its last few answers. Threads: any.
std::shared_ptr<const KernelFile> parseKernel(const std::string& program);

} // namespace kernelcam
