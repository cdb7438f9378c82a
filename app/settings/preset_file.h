#pragma once

#include "engine/preset.h"

namespace kernelcam {

// A TOML file, a PNG that Kernelcam saved, or the name of a preset in the user's folder.
// Throws UsageError.
Preset loadPreset(const std::string& nameOrPath);

} // namespace kernelcam
