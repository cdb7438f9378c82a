// A kernel's text comes from the gallery, or from a file.
#pragma once

#include "params/param.h"

namespace kernelcam {

class CodeTrust;

inline constexpr std::string_view galleryPrefix = "gallery:";

// A snapshot or a take holds this in place of code that it did not use.
inline constexpr std::string_view omittedKernel =
    "// This step's code was not saved, because no view used it.\n";

// Returns the name and the text of each kernel in resources/kernels.
std::span<const Example> galleryKernels();

// Code that comes with the program needs no permission to run. `trust` may be null.
bool mayRunKernel(const std::string& text, const CodeTrust* trust);

// See CodeParams.
std::string locateKernel(const std::string& name, const std::string& folder);
std::string loadKernel(const std::string& located);

// Returns the name by which messages refer to a kernel's file.
std::string kernelFileName(const std::string& located);

} // namespace kernelcam
