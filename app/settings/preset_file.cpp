#include "settings/preset_file.h"

#include "core/text.h"
#include "record/snapshot.h"

#include <fmt/format.h>

#include <fstream>

namespace kernelcam {
namespace {

bool isPng(const Path& path)
{
    std::error_code ignored; // A pipe can be read only once.
    std::array<char, 4> start{};
    return std::filesystem::is_regular_file(path, ignored) &&
           std::ifstream(path, std::ios::binary).read(start.data(), start.size()) &&
           std::string_view(start.data(), start.size()) == "\x89PNG";
}

} // namespace

Preset loadPreset(const std::string& nameOrPath)
{
    if (!isPng(nameOrPath))
        return presetFromFileOrName(nameOrPath);
    const std::string text = presetInPng(nameOrPath);
    if (text.empty())
        throw UsageError(
            fmt::format("{} holds no settings. Give a picture that Kernelcam saved.", inQuotes(nameOrPath)));
    return parsePreset(text, inQuotes(nameOrPath));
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
