#pragma once

#include "common/files.h"
#include <vector>

namespace kernelcam {

struct StillList {
    std::vector<Path> files;
    std::string doubt{}; // Set if the names could as well mean another order.
};

// The images that a file, a folder or a %04d pattern stands for, with img2 before img10, and t0.05 before
// t0.1.
StillList listStills(const Path& location);

} // namespace kernelcam
