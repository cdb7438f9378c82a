#pragma once

#include "chain/preset.h"
#include <toml++/toml.h>

namespace kernelcam {

// These functions are for files that hold presets inside them, such as shows. They throw UsageError, which
// names `origin` and the line.
toml::table parseToml(std::string_view text, std::string_view origin);
Preset presetOf(const toml::table& file, std::string_view origin, const std::string& folder);

// Returns any value as text. A matrix may also be a list of rows or a single row, and a polygon may be a list
// of pairs.
std::string valueText(const toml::node& node);

} // namespace kernelcam
