#include "chain/preset_store.h"

#include "base/file_reading.h"
#include "base/png_reader.h"
#include "base/system.h"
#include "base/text.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

using Path = std::filesystem::path;

std::string textInSnapshot(std::string_view bytes, const std::string& name)
{
    png_textp entries = nullptr;
    int count = 0;
    PngReader reader(bytes);
    reader.attempt([&](png_structp png, png_infop info) {
        png_read_info(png, info);
        png_get_text(png, info, &entries, &count);
    });
    for (const png_text& entry : std::span(entries, count)) {
        if (entry.key == snapshotPresetKey) {
            std::string text = entry.text;
            std::ranges::replace(text, snapshotLineBreak, '\n');
            return text;
        }
    }
    throw UsageError(fmt::format("{} holds no settings. Give a picture that Kernelcam saved.", name));
}

Preset presetIn(const Path& path)
{
    const std::string text = readNamedFile(path, maxPresetBytes + 1);
    const std::string name = inQuotes(path.string());
    if (trimmed(text).empty())
        throw UsageError(fmt::format("{} is empty, so it is no preset. Check that it was saved.", name));
    Preset preset = parsePreset(PngReader::recognises(text) ? textInSnapshot(text, name) : text, name,
                                std::filesystem::absolute(path).parent_path().string());
    preset.file = path.string();
    return preset;
}

} // namespace

Path configFolder()
{
    return userSettingsFolder() / "kernelcam";
}

Path presetFolder()
{
    return configFolder() / "presets";
}

Path referenceFolder()
{
    return configFolder() / "references";
}

std::vector<Path> userPresetFiles()
{
    std::vector<Path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(presetFolder(), ignored)) {
        if (lowerCase(entry.path().extension().string()) == ".toml" && entry.is_regular_file(ignored))
            files.push_back(entry.path());
    }
    std::ranges::sort(files, {}, [](const Path& file) { return lowerCase(file.stem().string()); });
    return files;
}

std::optional<Path> userPresetNamed(std::string_view name)
{
    for (const Path& file : userPresetFiles()) {
        if (lowerCase(file.stem().string()) == lowerCase(name))
            return file;
    }
    return std::nullopt;
}

Preset builtInPreset(const std::string& name)
{
    std::string names;
    for (const auto& [title, text] : builtInPresets()) {
        if (title == lowerCase(name))
            return parsePreset(text, inQuotes(title));
        names += fmt::format("{}{}", names.empty() ? "" : ", ", title);
    }
    throw UsageError(fmt::format(
        "There is no preset {}: it is not a file, nor the name of one in {}. The built-in ones are {}.",
        inQuotes(name), presetFolder().string(), names));
}

Preset namedPreset(const std::string& name)
{
    const std::optional<Path> path = userPresetNamed(name);
    return path ? presetIn(*path) : builtInPreset(name);
}

Preset presetFromFileOrName(const std::string& nameOrPath)
{
    std::error_code ignored;
    const bool isFile =
        std::filesystem::exists(nameOrPath, ignored) && !std::filesystem::is_directory(nameOrPath, ignored);
    return isFile ? presetIn(nameOrPath) : namedPreset(nameOrPath);
}

} // namespace kernelcam
