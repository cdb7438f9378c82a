#include "settings/preset_file.h"

#include "common/folders.h"
#include "core/text.h"
#include "record/snapshot.h"

#include <fmt/core.h>

namespace kernelcam {
namespace {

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

Preset presetIn(const Path& path)
{
    try {
        return parsePreset(presetTextOf(path), inQuotes(path.string()));
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

} // namespace

Preset loadPreset(const std::string& nameOrPath)
{
    std::error_code ignored;
    const bool isFile =
        std::filesystem::exists(nameOrPath, ignored) && !std::filesystem::is_directory(nameOrPath, ignored);
    return isFile ? presetIn(nameOrPath) : namedPreset(nameOrPath);
}

Preset namedPreset(const std::string& name)
{
    const std::optional<Path> path = userPresetNamed(name);
    return path ? presetIn(*path) : builtInPreset(name);
}

Path presetFolder()
{
    return configFolder() / "presets";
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

Path saveUserPreset(std::string_view name, const Settings& settings, const Views& views, IfExists ifExists)
{
    constexpr std::size_t longestName = 100;
    name = trimmed(name);
    const auto isForbidden = [](char letter) {
        return letter == '/' || static_cast<unsigned char>(letter) < ' ';
    };
    if (name.empty() || name.size() > longestName || name.starts_with('.') ||
        std::ranges::any_of(name, isForbidden)) {
        throw UsageError(fmt::format(
            "A preset cannot be named {}. Give up to {} letters, with no slash, and no dot at the start.",
            inQuotes(name), longestName));
    }
    const std::optional<Path> existing = userPresetNamed(name);
    if (existing && ifExists == IfExists::Refuse)
        throw UsageError(
            fmt::format("There is a preset named {} already. Choose another name.", inQuotes(name)));
    Path path = existing.value_or(presetFolder() / (std::string(name) + ".toml"));
    prepareFolder(presetFolder());
    writeFile(path, formatPreset(settings, views), ifExists);
    return path;
}

} // namespace kernelcam
