#pragma once

#include "chain/preset.h"

#include <filesystem>

// Presets by name or by path. All of these throw UsageError.
namespace kernelcam {

// A snapshot holds its preset in a text chunk with this key, and with this mark for each line break.
inline constexpr std::string_view snapshotPresetKey = "KernelcamPreset";
inline constexpr char snapshotLineBreak = '|';

// These folders hold the user's settings and presets. They may not exist yet.
std::filesystem::path configFolder();
std::filesystem::path presetFolder();

// In order of their names.
std::vector<std::filesystem::path> userPresetFiles();
std::optional<std::filesystem::path> userPresetNamed(std::string_view name);

Preset builtInPreset(const std::string& name);

// The user's own, or else a built-in one.
Preset namedPreset(const std::string& name);

// A TOML file or a snapshot if there is one, and otherwise a name.
Preset presetFromFileOrName(const std::string& nameOrPath);

} // namespace kernelcam
