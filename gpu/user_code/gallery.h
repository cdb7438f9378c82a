// A kernel's text comes from the gallery, or from a file.
#pragma once

#include "params/param.h"

namespace kernelcam {

inline constexpr std::string_view galleryPrefix = "gallery:";

// A snapshot or a take holds this in place of code that it did not use.
inline constexpr std::string_view omittedKernel =
    "// This step's code was not saved, because no view used it.\n";

// Returns the name and the text of each kernel in resources/kernels.
std::span<const Example> galleryKernels();

// See CodeParams.
std::string locateKernel(const std::string& name, const std::string& folder);
std::string loadKernel(const std::string& located);

// Returns the program for a kernel's text: see reading/sources.h. A header is left out if it is not beside
// the file, or there is no room for it.
std::string withHeadersBeside(const std::string& text, const std::string& located);

// Returns a program without its headers. What is left is what an editor shows.
std::string ownTextOf(const std::string& program);

// Returns the name by which messages refer to a kernel's file.
std::string kernelFileName(const std::string& located);

} // namespace kernelcam
