#pragma once

#include "filters/code/kernel_file.h"

#include <future>

namespace kernelcam {

struct CompiledKernel {
    std::string binary{}; // This is empty if there are errors or trouble.
    std::string symbol{};
    Diagnostics errors{};
    // This describes a failure that is not the code's fault, such as a missing compiler.
    std::string trouble{};
};

// Compiles in the background, in a process with limits on its time and its memory. `architecture` is a GPU's,
// such as "8.6", or is empty for the CPU. Recent results are remembered, so the engine finds ready what an
// editor has tried. Threads: any.
std::shared_future<CompiledKernel> compileKernel(const std::string& text, const std::string& architecture);

} // namespace kernelcam
