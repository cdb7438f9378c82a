#pragma once

#include "user_code/checker/findings.h"
#include "user_code/code_trust.h"
#include "user_code/reading/kernel_file.h"

#include <future>

namespace kernelcam {

// Holds what trials of a program have shown.
struct KernelAnalysis {
    KernelReading reading{}; // If there was no trial, this is the first guess.
    Diagnostics problems{};  // If there are any, no reading makes sense of it, and it is not run.
    KernelFindings findings{};
    std::vector<LineCost> costs{};
    Diagnostics warnings{}; // These are the compiler's.

    // It hung, or reached beyond its margins, so it could bring a GPU down.
    bool isUnsafe = false;

    // If there was no trial, these say why.
    Diagnostics errors{};
    std::string trouble{};

    std::string tracedBinary{};

    bool isChecked() const { return errors.empty() && trouble.empty(); }
};

// Builds the program for the CPU with every access traced, settles its reading, and checks it on small
// pictures. That happens in the background, and recent results are remembered. Threads: any.
std::shared_future<KernelAnalysis> analyseKernel(const AllowedProgram& program);

// Returns the analysis of a program if that is finished, and starts none.
std::optional<std::shared_future<KernelAnalysis>> finishedAnalysisOf(const std::string& program);

} // namespace kernelcam
