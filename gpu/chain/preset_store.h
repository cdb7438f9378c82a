#pragma once

#include "chain/preset.h"

#include <filesystem>

// These functions find presets by name or by path. All of them throw UsageError.
namespace kernelcam {

// A snapshot holds its preset in a text chunk with this key, and with this mark for each line break.
inline constexpr std::string_view snapshotPresetKey = "KernelcamPreset";
inline constexpr char snapshotLineBreak = '|';

// These folders hold the user's settings, presets, and the references that were cut out in the window. They
// may not exist yet.
std::filesystem::path configFolder();
std::filesystem::path presetFolder();
std::filesystem::path referenceFolder();

// The files are sorted by name.
std::vector<std::filesystem::path> userPresetFiles();
std::optional<std::filesystem::path> userPresetNamed(std::string_view name);

Preset builtInPreset(const std::string& name);

// Returns the user's preset of that name, or else the built-in one.
Preset namedPreset(const std::string& name);

// Reads the TOML file or the snapshot at that path. If there is no such file, the text is taken as a preset's
// name.
Preset presetFromFileOrName(const std::string& nameOrPath);

} // namespace kernelcam
