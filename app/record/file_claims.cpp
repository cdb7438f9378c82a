#include "record/file_claims.h"

#include "base/text.h"
#include "common/numbered_name.h"
#include "record/output_names.h"
#include "source/stills/image_file.h"
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelcam {
namespace {

// Every line, and everything in quotes or between tags, might name a file. That covers HLS, DASH and FFmpeg's
// concat lists without knowing their grammars, and a wrong guess only protects one file too many.
std::vector<Path> namesInPlaylist(const Path& playlist)
{
    std::error_code ignored;
    if (isImageName(playlist) || !std::filesystem::is_regular_file(playlist, ignored) ||
        access(playlist.c_str(), R_OK) != 0 || readFile(playlist, 512).find('\0') != std::string::npos)
        return {};
    std::vector<Path> names;
    const auto add = [&](std::string_view text) {
        std::string name(trimmed(text));
        names.push_back(playlist.parent_path() / (name.starts_with("file:") ? name.substr(5) : name));
    };
    const std::string text = readFile(playlist, 16 << 20);
    for (std::string_view line : split(text, '\n')) {
        add(line);
        if (line = trimmed(line); line.starts_with("file ")) {
            std::string plain(line.substr(5));
            std::erase(plain, '\\');
            add(plain);
        }
        for (const char mark : {'"', '\'', '>'}) {
            for (const std::string_view part : line.find(mark) == std::string_view::npos
                                                   ? std::vector<std::string_view>()
                                                   : split(line, mark))
                add(mark == '>' ? part.substr(0, part.find('<')) : part);
        }
    }
    return names;
}

bool isInSeries(const Path& file, const Path& place, const OutputName& name)
{
    return name.series && file.parent_path() == place.parent_path() &&
           name.series->numberIn(file.filename().string());
}

} // namespace

std::optional<FileClaims::Identity> FileClaims::identityOf(const Path& path)
{
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode))
        return std::nullopt;
    return Identity{facts.st_dev, facts.st_ino};
}

void FileClaims::addInput(const Path& path)
{
    const std::scoped_lock lock(mutex_);
    for (std::vector<Path> waiting{path}; !waiting.empty();) {
        const Path input = std::move(waiting.back());
        waiting.pop_back();
        if (const std::optional<Identity> identity = identityOf(input);
            identity && inputs_.insert(*identity).second)
            std::ranges::move(namesInPlaylist(input), std::back_inserter(waiting));
    }
}

void FileClaims::claim(const OutputName& name)
{
    const std::scoped_lock lock(mutex_);
    for (const Path& file : name.existingFiles()) {
        if (const std::optional<Identity> identity = identityOf(resolved(file));
            identity && inputs_.contains(*identity))
            throw UsageError(fmt::format("The output {} is the input, or a part of it. Choose another name.",
                                         inQuotes(file.string())));
    }

    // A device such as /dev/null takes any number of outputs.
    const Path place = resolved(name.path);
    if (std::error_code ignored; std::filesystem::is_character_file(place, ignored))
        return;
    const auto refuseIfAnothers = [&](const std::string& owner) {
        if (owner != name.owner)
            throw UsageError(fmt::format("{} and {} would both write {}. Give each its own name.", owner,
                                         name.owner, inQuotes(name.path.string())));
    };
    for (const auto& [other, otherName] : series_) {
        if (isInSeries(place, other, otherName))
            refuseIfAnothers(otherName.owner);
    }
    if (name.series) {
        for (const auto& [other, owner] : outputs_) {
            if (isInSeries(other, place, name))
                refuseIfAnothers(owner);
        }
        series_.emplace(place, name);
    }
    refuseIfAnothers(outputs_.emplace(place, name.owner).first->second);
}

} // namespace kernelcam
