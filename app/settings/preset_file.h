#pragma once

#include "common/files.h"
#include "engine/preset_store.h"

namespace kernelcam {

// A TOML file, a PNG that Kernelcam saved, or the name of the user's or a built-in preset.
// Throws UsageError.
Preset loadPreset(const std::string& nameOrPath);

// Under a name that stays text: it cannot lead out of the folder. Throws Error.
Path saveUserPreset(std::string_view name, const Settings& settings, const Views& views, IfExists ifExists);

} // namespace kernelcam
