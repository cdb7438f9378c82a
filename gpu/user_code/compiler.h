#pragma once

#include "user_code/code_trust.h"
#include "user_code/reading/kernel_file.h"

#include <future>

namespace kernelcam {

struct CompiledKernel {
    std::string binary{}; // This is empty if there are errors or trouble.
    Diagnostics errors{};
    Diagnostics warnings{};
    // This describes a failure that is not the code's fault, such as a missing compiler.
    std::string trouble{};
};

// Compiles in a process with limits on its time and its memory. `target` is a GPU's architecture, such as
// "8.6", or is empty for the CPU, or is `tracedTarget` for the checker. Threads: any.
CompiledKernel compileNow(const AllowedProgram& program, const std::string& target);

// Does the same in the background. Recent results are remembered, so the engine finds ready what an editor
// has tried.
std::shared_future<CompiledKernel> compileKernel(const AllowedProgram& program, const std::string& target);

// Returns the name and the text of each header in worker/headers.
std::span<const Example> compilerHeaders();

} // namespace kernelcam
