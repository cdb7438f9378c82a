#pragma once

#include "user_code/worker/trial_result.h"

#include <span>
#include <string>
#include <vector>

namespace kernelcam {

struct SharedArray {
    std::string name;
    std::size_t offset; // This is from the start of the library's thread-local memory.
    std::size_t bytes;
};

// Returns a traced library's thread-local variables, which are its shared arrays, in the order of their
// offsets.
std::vector<SharedArray> sharedArraysIn(const std::string& binary);

// Gives each place its line in the user's files. A line stays 0 if addr2line is missing, or cannot tell.
void findLines(const std::string& library, std::span<CodePlace* const> places);

} // namespace kernelcam
