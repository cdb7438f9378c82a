#pragma once

#include "chain/edit.h"

namespace kernelcam {

inline constexpr std::size_t maxPresetBytes = 1 << 20;
inline constexpr int presetVersion = 2;

struct Preset {
    Edit edit{};   // This changes only what the preset names, so it can be applied to any chain.
    Chain chain{}; // This is the default chain with that edit applied.
    Views views{}; // This is empty if the preset names no views.
    int version = presetVersion;
    std::string file{}; // This is empty unless the preset was read from a file of its own.
};

// Reads TOML of any version so far. Throws UsageError, which names `origin` and the line.
// Any file that it names is looked for in `folder`.
Preset parsePreset(std::string_view text, std::string_view origin, const std::string& folder = {});

// Returns the chain that a user gets by choosing a preset. Whatever the preset does not name goes back to its
// default. The settings for reading the frame are kept, because which way up the picture is depends on the
// camera.
Chain chainOfPreset(const Preset& preset, const Chain& current);

// Returns the name and the text of each preset in resources/presets.
std::span<const Example> builtInPresets();

// Puts text in double quotes, so that TOML reads it back unchanged. Python does too, unless `keepsLines` is
// set.
std::string quotedText(const std::string& text, bool keepsLines);

// Writes every parameter, so that a later change of a default cannot alter the result.
// Within a larger file, `tablePrefix` is the name of the table that holds it, and a dot.
// If `sharedCode` is given, each kernel's text is added to that list, and the preset has only its place
// there.
std::string formatPreset(const Chain& chain, const Views& views, std::string_view tablePrefix = {},
                         std::vector<std::string>* sharedCode = nullptr);

} // namespace kernelcam
