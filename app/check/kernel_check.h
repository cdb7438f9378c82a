#pragma once

#include "chain/edit.h"
#include "engine/engine.h"
#include "user_code/checker/findings.h"
#include "user_code/code_trust.h"

namespace kernelcam {

// Holds what each file is compared with.
struct CheckReference {
    struct Sample {
        Image frame;
        Image expected;
    };

    std::vector<Sample> samples{};        // It is empty if there is nothing to compare with.
    std::vector<Edit::Setting> sliders{}; // Each is given to any file that has a slider of that name.
    int tolerance = 0;
    int margin = 0;
};

struct CheckedFile {
    std::string file;
    KernelFindings findings{};
    Diagnostics remarks{}; // These are the compiler's warnings, and notes on how the file was read.
    std::vector<LineCost> costs{};
    std::size_t differing = 0;

    bool hasPassed() const { return std::ranges::all_of(findings, &KernelFinding::isAdvice); }
};

// Whatever is wrong with the file becomes a finding. Throws Error if nothing can be checked on this computer.
// Threads: any.
CheckedFile checkKernelFile(const std::string& file, const CheckReference& reference);

// Returns a chain whose last step runs a file. Throws UsageError.
Chain chainForFile(const std::string& file, const std::vector<Edit::Setting>& sliders);

// Runs one frame on the CPU as a fresh start. Throws Error if a step is refused.
Image viewOnCpu(Engine& engine, const Image& frame, const ChainViews& wanted, const CodeTrust& trust);

} // namespace kernelcam
