#pragma once

#include "filters/code/kernel_file.h"

#include <future>

namespace kernelcam {

struct CompiledKernel {
    std::string binary{}; // It is empty if there is either of the last two.
    std::string symbol{};
    Diagnostics errors{};
    std::string trouble{}; // This is not the code's fault: the compiler may be missing, say.
};

// Compiles in the background, in a process with limits on its time and its memory. `architecture` is a GPU's,
// such as "8.6", or is empty for the CPU. Recent results are remembered, so the engine finds ready what an
// editor has tried. Threads: any.
std::shared_future<CompiledKernel> compileKernel(const std::string& text, const std::string& architecture);

} // namespace kernelcam
