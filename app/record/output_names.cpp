#include "record/output_names.h"

#include "common/numbered_name.h"
#include "common/secrets.h"
#include "core/error.h"
#include "core/text.h"
#include "record/file_claims.h"
#include "source/source_spec.h"

#include <fmt/chrono.h>

#include <set>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view viewMark = "{view}";

} // namespace

OutputFormat outputFormatOf(const Path& path)
{
    const std::string ending = lowerCase(path.extension().string());
    if (ending == ".mp4")
        return OutputFormat::Mp4;
    if (ending == ".mkv")
        return OutputFormat::Matroska;
    if (ending == ".png")
        return OutputFormat::Png;
    if (ending == ".jpg" || ending == ".jpeg")
        return OutputFormat::Jpeg;
    if (ending == ".flo")
        return OutputFormat::Flo;
    throw UsageError(fmt::format("Cannot write {}: its name must end in .mp4, .mkv, .png, .jpg or .flo.",
                                 inQuotes(path.string())));
}

bool wantsFilePerView(const Path& path)
{
    return path.native().find(viewMark) != std::string::npos;
}

Path pathForView(const Path& path, std::string_view view)
{
    std::string text = path.string();
    for (std::size_t at = text.find(viewMark); at != std::string::npos; at = text.find(viewMark, at))
        text.replace(at, viewMark.size(), view);
    return text;
}

std::optional<NumberedName> seriesOf(const Path& path)
{
    const std::string ending = lowerCase(path.extension().string());
    const bool isImage = ending == ".png" || ending == ".jpg" || ending == ".jpeg" || ending == ".flo";
    return isImage ? NumberedName::parse(path.filename().string()) : std::nullopt;
}

std::vector<Path> existingFiles(const Path& path)
{
    std::error_code ignored;
    const std::optional<NumberedName> pattern = seriesOf(path);
    std::vector<Path> files;
    if (fs::exists(resolved(path), ignored))
        files.push_back(path);
    for (const auto& entry :
         pattern ? fs::directory_iterator(resolved(path.parent_path()), ignored) : fs::directory_iterator()) {
        if (pattern && pattern->numberIn(entry.path().filename().string()))
            files.push_back(path.parent_path() / entry.path().filename());
    }
    std::ranges::sort(files);
    return files;
}

void refuseUrl(const Path& path)
{
    if (isUrl(path.native()))
        throw UsageError(fmt::format("Cannot write to the address {}: an output is a file. Give a path.",
                                     inQuotes(withoutSecrets(path.string()))));
}

std::set<Path> checkOutputs(const RecordingOptions& options, const Views& views)
{
    refuseUrl(options.path);
    const OutputFormat format = outputFormatOf(options.path);
    const std::string name = inQuotes(options.path.string());
    if (options.isTake && (format != OutputFormat::Matroska || wantsFilePerView(options.path)))
        throw UsageError(fmt::format("A take is one .mkv file, and {} is not. Change its name.", name));
    if (options.quality == Quality::Lossless && format != OutputFormat::Matroska &&
        format != OutputFormat::Png && format != OutputFormat::Flo)
        throw UsageError(fmt::format("{} cannot be lossless. End its name in .mkv.", name));
    if (options.live && !isVideo(format))
        throw UsageError(fmt::format("Cannot record to {}: its name must end in .mp4 or .mkv.", name));

    std::set<Path> paths;
    for (const std::string& view : views)
        paths.insert(pathForView(options.path, view));
    std::set<Path> folders;
    for (const Path& path : paths) {
        if (options.claims)
            options.claims->claim(path, options.flagName());
        if (const std::vector<Path> existing = existingFiles(path);
            !existing.empty() && options.ifExists == IfExists::Refuse)
            throw UsageError(fmt::format("{} exists already. Choose another name, or add --overwrite.",
                                         inQuotes(existing.front().string())));
        folders.insert(path.parent_path());
    }
    return folders;
}

Path datedPath(const Path& folder, std::string_view ending)
{
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    const std::string dated = fmt::format("Kernelcam {:%Y-%m-%d %H.%M.%S}", local);

    std::error_code ignored;
    std::string stem = dated;
    const auto clashes = [&](const fs::directory_entry& entry) {
        return entry.path().filename().native().starts_with(stem);
    };
    for (int number = 2; std::any_of(fs::directory_iterator(folder, ignored), {}, clashes); ++number)
        stem = fmt::format("{} ({})", dated, number);
    return folder / (stem + std::string(ending));
}

} // namespace kernelcam
