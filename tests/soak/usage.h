#pragma once

#include <map>
#include <string>

namespace kernelcam::test {

// Says what this process holds, by name. Memory is in MiB.
using Usage = std::map<std::string, double>;

Usage currentUsage(bool onGpu);

} // namespace kernelcam::test
