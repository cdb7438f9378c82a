#include "settings/preset_file.h"

#include "common/folders.h"
#include "core/text.h"
#include "record/snapshot.h"

#include <fmt/core.h>

namespace kernelcam {
namespace {

Path locate(const std::string& nameOrPath)
{
    std::error_code ignored;
    if (std::filesystem::exists(nameOrPath, ignored))
        return nameOrPath;
    const Path folder = configFolder() / "presets";
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (lowerCase(entry.path().filename().string()) == lowerCase(nameOrPath) + ".toml")
            return entry.path();
    }
    throw UsageError(fmt::format("There is no preset {}: it is not a file, nor the name of one in {}.",
                                 inQuotes(nameOrPath), folder.string()));
}

std::string presetTextOf(const Path& path)
{
    std::string bytes = readFile(path, maxPresetBytes + 1);
    if (!bytes.starts_with("\x89PNG"))
        return bytes;
    std::string text = presetInPng(path);
    if (text.empty())
        throw Error(fmt::format("{} holds no settings. Give a picture that Kernelcam saved.",
                                inQuotes(path.string())));
    return text;
}

} // namespace

Preset loadPreset(const std::string& nameOrPath)
{
    const Path path = locate(nameOrPath);
    try {
        return parsePreset(presetTextOf(path), inQuotes(path.string()));
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

} // namespace kernelcam
