#include "record/output_names.h"

#include "base/error.h"
#include "base/text.h"
#include "common/numbered_name.h"
#include "common/secrets.h"
#include "record/file_claims.h"
#include "source/source_spec.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include <set>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nameMark = "{name}";

std::string_view viewMarkOf(const RecordingOptions& options)
{
    return options.isTable() ? "{step}" : "{view}";
}

std::string replaced(std::string text, std::string_view mark, std::string_view value)
{
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + value.size()))
        text.replace(at, mark.size(), value);
    return text;
}

void refuseContradictions(const RecordingOptions& options)
{
    const OutputFormat format = outputFormatOf(options);
    const std::string name = inQuotes(options.path.string());
    if (options.isTake() && (format != OutputFormat::Matroska || wantsFilePerView(options)))
        throw UsageError(fmt::format("A take is one .mkv file, and {} is not. Change its name.", name));
    if (options.kind == RecordingKind::AsShown && wantsFilePerView(options))
        throw UsageError("--as-shown records the stage as one picture. Take {view} out of the file's name.");
    if (options.quality == Quality::Lossless && format != OutputFormat::Matroska &&
        format != OutputFormat::Png && format != OutputFormat::Flo)
        throw UsageError(fmt::format("{} cannot be lossless. End its name in .mkv.", name));
    if (options.live && !options.isTable() && !isVideo(format))
        throw UsageError(fmt::format("Cannot record to {}: its name must end in .mp4 or .mkv.", name));
    if (format == OutputFormat::Y4m && isatty(STDOUT_FILENO) != 0)
        throw UsageError(
            "-o - writes video to standard output, and that is a terminal. Pipe it into a program.");
}

} // namespace

OutputFormat outputFormatOf(const Path& path)
{
    if (path == standardOutputName)
        return OutputFormat::Y4m;
    const std::string ending = lowerCase(path.extension().string());
    if (ending == ".csv" || ending == ".jsonl")
        throw UsageError(
            fmt::format("{} is the name of a table. Give it to --table.", inQuotes(path.string())));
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

OutputFormat outputFormatOf(const RecordingOptions& options)
{
    if (!options.isTable())
        return outputFormatOf(options.path);
    const std::string ending = lowerCase(options.path.extension().string());
    if (ending == ".csv")
        return OutputFormat::Csv;
    if (ending == ".jsonl" || options.path == standardOutputName)
        return OutputFormat::JsonLines;
    throw UsageError(fmt::format("Cannot write the table {}: its name must end in .csv or .jsonl.",
                                 inQuotes(options.path.string())));
}

bool wantsFilePerView(const RecordingOptions& options)
{
    return options.path.native().find(viewMarkOf(options)) != std::string::npos;
}

bool wantsFilePerInput(const Path& path)
{
    return path.native().find(nameMark) != std::string::npos;
}

Path pathForInput(const Path& path, const Path& input)
{
    std::error_code ignored;
    const Path folder = fs::absolute(input / "", ignored).lexically_normal().parent_path();
    return replaced(path.string(), nameMark,
                    (fs::is_directory(input, ignored) ? folder.filename() : input.stem()).string());
}

std::optional<NumberedName> seriesOf(const RecordingOptions& options)
{
    const OutputFormat format = outputFormatOf(options);
    const bool isImage =
        format == OutputFormat::Png || format == OutputFormat::Jpeg || format == OutputFormat::Flo;
    return isImage || (isVideo(format) && !options.when.empty())
               ? NumberedName::parse(options.path.filename().string())
               : std::nullopt;
}

OutputName OutputName::of(const RecordingOptions& options, std::string_view view, const Path& input)
{
    const auto fill = [&](const std::string& text) {
        return pathForInput(
            replaced(text, viewMarkOf(options), options.isTable() ? view.substr(0, view.find('.')) : view),
            input);
    };
    OutputName name{fill(options.path), seriesOf(options), options.flagName()};
    if (name.series)
        name.series = {fill(name.series->prefix), fill(name.series->suffix), name.series->digits};
    if (wantsFilePerInput(options.path))
        name.owner += " for " + inQuotes(input.string());
    return name;
}

std::vector<Path> OutputName::existingFiles() const
{
    std::error_code ignored;
    std::vector<Path> files;
    if (fs::exists(resolved(path), ignored))
        files.push_back(path);
    for (const auto& entry :
         series ? fs::directory_iterator(resolved(path.parent_path()), ignored) : fs::directory_iterator()) {
        if (series && series->numberIn(entry.path().filename().string()))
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

std::set<Path> checkOutputs(const RecordingOptions& options, const Views& views, std::span<const Path> stills)
{
    refuseUrl(options.path);
    refuseContradictions(options);
    if (options.path == standardOutputName)
        return {};

    std::set<Path> folders;
    for (const Path& input : options.namesEachStill ? stills : std::span(&options.input, 1)) {
        for (const std::string& view : views) {
            const auto name = OutputName::of(options, view, input);
            if (options.claims)
                options.claims->claim(name);
            if (const std::vector<Path> existing = name.existingFiles();
                !existing.empty() && options.ifExists == IfExists::Refuse)
                throw UsageError(fmt::format("{} exists already. Choose another name, or add --overwrite.",
                                             inQuotes(existing.front().string())));
            folders.insert(name.path.parent_path());
        }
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
