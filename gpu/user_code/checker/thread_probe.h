#pragma once

#include "core/explanation.h"

namespace kernelcam {

// Explains a pixel of a user's kernel by the thread that stands at that place: its block and its warp, and
// what it reads. It gives nothing for a program that has not been analysed.
Explanation explainThread(const std::string& program, const Probe& probe);

} // namespace kernelcam
