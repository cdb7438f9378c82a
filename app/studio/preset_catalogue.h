#pragma once

#include "chain/preset.h"

namespace kernelcam {

struct ListedPreset {
    std::string name;
    std::string summary; // A built-in preset's is its first comment.
    bool isUsers;
};

// The user's presets hide built-in ones of the same name, as they do on the command line.
std::vector<ListedPreset> listPresets();

} // namespace kernelcam
