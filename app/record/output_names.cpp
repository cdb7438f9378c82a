#include "record/output_names.h"

#include "common/numbered_name.h"
#include "core/error.h"
#include "core/text.h"

#include <fmt/chrono.h>

#include <set>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view viewMark = "{view}";

// The files that writing to `path` could replace.
std::vector<Path> existingFiles(const Path& path)
{
    std::error_code ignored;
    const auto pattern = NumberedName::parse(path.filename().string());
    if (!pattern || isVideo(outputFormatOf(path)))
        return fs::exists(fs::symlink_status(path, ignored)) ? std::vector{path} : std::vector<Path>{};
    std::vector<Path> files;
    for (const auto& entry :
         fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
        if (pattern->numberIn(entry.path().filename().string()))
            files.push_back(path.parent_path() / entry.path().filename());
    }
    std::ranges::sort(files);
    return files;
}

void refuseExisting(const Path& path, IfExists ifExists, const std::vector<Path>& inputs)
{
    std::error_code ignored;
    std::set<Path> resolvedInputs;
    const std::vector<Path> existing = existingFiles(path);
    for (const Path& input : existing.empty() ? existing : inputs)
        resolvedInputs.insert(fs::weakly_canonical(input, ignored));
    for (const Path& file : existing) {
        const bool isInput = resolvedInputs.contains(fs::weakly_canonical(file, ignored)) ||
                             (inputs.size() == 1 && fs::equivalent(file, inputs.front(), ignored));
        if (isInput)
            throw UsageError(
                fmt::format("The output {} is the input. Choose another name.", inQuotes(file.string())));
    }
    if (!existing.empty() && ifExists == IfExists::Refuse) {
        throw UsageError(fmt::format("{} exists already. Choose another name, or add --overwrite.",
                                     inQuotes(existing.front().string())));
    }
}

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

void checkOutputs(const RecordingOptions& options, const Views& views, const std::vector<Path>& inputs)
{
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
    for (const Path& path : paths)
        refuseExisting(path, options.ifExists, inputs);
    for (const Path& path : paths)
        prepareFolder(path.parent_path());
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
