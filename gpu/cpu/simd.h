#pragma once

#include <string>

namespace kernelcam {

// The instruction set that the CPU engine dispatches to on this machine, such as "AVX2".
std::string simdTargetName();

} // namespace kernelcam
