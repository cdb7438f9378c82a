#pragma once

#include "core/image_view.h"
#include "params/param.h"

#include <memory>

namespace kernelcam {

struct Diagnostic {
    int line; // Lines are counted from 1.
    std::string message;

    bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

// Writes each diagnostic as a line that reads "FILE:LINE: message".
std::string formatDiagnostics(const std::string& file, const Diagnostics& diagnostics);

// Holds what a kernel's text says about how it is to be launched.
struct KernelFile {
    std::string function{};
    int line = 1; // The function starts on this line.
    std::vector<PixelFormat> inputs{};
    PixelFormat output = PixelFormat::Bgr;
    // These are in the order of the arguments. A slider with no decimals is an `int`.
    std::vector<const Param*> sliders{};
    const Param* blockWidth = nullptr;
    const Param* blockHeight = nullptr;
    bool synchronises = false;
    Diagnostics problems{};    // If there are any, it cannot be launched.
    Diagnostics cpuProblems{}; // These stop it only on the CPU.

    std::vector<const Param*> params() const;
};

// It never throws for bad code, and remembers its last few answers. Threads: any.
std::shared_ptr<const KernelFile> parseKernel(const std::string& text);

} // namespace kernelcam
