#pragma once

#include "chain/preset.h"
#include <toml++/toml.h>

namespace kernelcam {

// These serve a file that has presets inside it. They throw UsageError, which names `origin` and the line.
toml::table parseToml(std::string_view text, std::string_view origin);
Preset presetOf(const toml::table& file, std::string_view origin, const std::string& folder);

// Any value as text. A matrix may also be a list of rows or a single row, and a polygon a list of pairs.
std::string valueText(const toml::node& node);

} // namespace kernelcam
