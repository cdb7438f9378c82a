#include "settings/preset_file.h"

#include "base/paths.h"
#include "base/text.h"
#include "chain/sharing.h"

#include <fmt/format.h>

#include <fstream>

namespace kernelcam {
namespace {

Path newPresetPath(std::string_view name)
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
    return presetFolder() / (std::string(name) + ".toml");
}

Path existingPresetPath(std::string_view name)
{
    const std::optional<Path> path = userPresetNamed(name);
    if (!path)
        throw UsageError(
            fmt::format("There is no preset {} in {}.", inQuotes(name), presetFolder().string()));
    return *path;
}

[[noreturn]] void refuseTakenName(std::string_view name)
{
    throw UsageError(
        fmt::format("There is a preset named {} already. Choose another name.", inQuotes(trimmed(name))));
}

} // namespace

Path saveUserPreset(std::string_view name, const Chain& chain, const Views& views, IfExists ifExists)
{
    const std::optional<Path> existing = userPresetNamed(trimmed(name));
    if (existing && ifExists == IfExists::Refuse)
        refuseTakenName(name);
    Path path = existing ? *existing : newPresetPath(name);
    prepareFolder(presetFolder());
    const auto portable = [](const Step&, const Param&, const std::string& file) {
        return portableName(file, presetFolder());
    };
    writeFile(path, formatPreset(withFilesRenamed(chain, portable), views), ifExists);
    return path;
}

Path renameUserPreset(std::string_view name, std::string_view newName)
{
    const Path from = existingPresetPath(name);
    Path to = newPresetPath(newName);
    if (userPresetNamed(trimmed(newName)).value_or(from) != from)
        refuseTakenName(newName);
    std::error_code error;
    std::filesystem::rename(from, to, error);
    if (error)
        throw Error(fmt::format("Cannot rename {}: {}.", inQuotes(from.string()), error.message()));
    return to;
}

void deleteUserPreset(std::string_view name)
{
    const Path path = existingPresetPath(name);
    if (std::error_code error; !std::filesystem::remove(path, error))
        throw Error(fmt::format("Cannot delete {}: {}.", inQuotes(path.string()), error.message()));
}

} // namespace kernelcam
