#pragma once

#include "chain/preset_store.h"
#include "common/files.h"

namespace kernelcam {

// Saves a preset under a name that is treated only as text, so it cannot lead out of the folder. Throws
// Error.
Path saveUserPreset(std::string_view name, const Chain& chain, const Views& views, IfExists ifExists);

// Both throw Error. A preset is never renamed over another.
Path renameUserPreset(std::string_view name, std::string_view newName);
void deleteUserPreset(std::string_view name);

} // namespace kernelcam
