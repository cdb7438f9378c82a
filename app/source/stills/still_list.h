#pragma once

#include "common/files.h"
#include <vector>

namespace kernelcam {

struct StillList {
    std::vector<Path> files;
    std::string doubt{};                   // This is set if the names could just as well mean another order.
    std::vector<std::string> unreadable{}; // These are pictures of kinds that cannot be read.
};

// Lists the images that a file, a folder or a %04d pattern stands for, with img2 before img10, and t0.05
// before t0.1.
StillList listStills(const Path& location);

} // namespace kernelcam
