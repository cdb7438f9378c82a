#pragma once

#include "core/settings.h"
#include "core/view.h"

namespace kernelcam {

inline constexpr std::size_t maxPresetBytes = 1 << 20;

struct Preset {
    Assignments assignments;
    Views views; // Empty if the preset names none.
};

// Reads TOML. Throws UsageError, which names `origin` and the line.
Preset parsePreset(std::string_view text, std::string_view origin);

// The names and the text of those in resources/presets.
std::span<const Example> builtInPresets();

// Writes every parameter, so that a later change of a default cannot alter the result.
std::string formatPreset(const Settings& settings, const Views& views);

} // namespace kernelcam
