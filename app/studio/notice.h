#pragma once

#include "common/files.h"

namespace kernelcam {

// Something to tell the user once.
struct Notice {
    std::string text;
    bool isTrouble = false;
    Path link{}; // A file that it offers to open.
};

} // namespace kernelcam
