#include "run/run_checks.h"

#include "base/text.h"
#include "chain/sharing.h"
#include "record/file_claims.h"
#include "record/output_names.h"
#include "run/reports.h"
#include "settings/saved_state.h"
#include "source/stills/still_list.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

void claimPreset(const Preset& preset, FileClaims& claims)
{
    claims.addInput(preset.file);
    claimInputs(preset.chain, claims);
}

void claimNamedFiles(const RunOptions& options, FileClaims& claims)
{
    if (options.preset)
        claimPreset(*options.preset, claims);
    if (options.hasWindow)
        claims.addInput(savedStatePath());
    claims.addInput(options.showName);
    for (const Slide& slide : options.slides) {
        if (slide.source && Path(*slide.source).is_absolute())
            claimInputs(resolveSource(*slide.source), claims);
        if (slide.chain)
            claimPreset(*slide.chain, claims);
        if (slide.pinned && slide.pinned->preset)
            claimPreset(*slide.pinned->preset, claims);
    }
}

} // namespace

std::vector<Path> filesReadBy(const SourceSpec& source)
{
    if (source.kind == SourceKind::Stills)
        return listStills(source.location).files;
    if (source.kind == SourceKind::Still || source.kind == SourceKind::Video)
        return {source.location == standardInputName ? standardInputPath : source.location};
    if (source.kind != SourceKind::Gstreamer)
        return {};
    // Any property of a pipeline's elements might name a file, and a wrong guess only protects one file too
    // many.
    std::vector<Path> files;
    for (std::string_view value : split(source.location, '=')) {
        value = trimmed(value);
        const bool isQuoted = value.starts_with('"') || value.starts_with('\'');
        value = isQuoted ? value.substr(1, value.find(value[0], 1) - 1)
                         : value.substr(0, value.find_first_of(" !"));
        files.emplace_back(withoutFileScheme(value));
    }
    return files;
}

void claimInputs(const Chain& chain, FileClaims& claims)
{
    for (const std::string& file : filesNamedBy(chain))
        claims.addInput(file);
}

void claimInputs(const SourceSpec& source, FileClaims& claims)
{
    for (const Path& input : filesReadBy(source))
        claims.addInput(input);
}

void checkOutputsOf(RunOptions& options, const SourceSpec& source, const Views& views,
                    const std::shared_ptr<FileClaims>& claims)
{
    claimNamedFiles(options, *claims);

    // A pattern of images is known by its folder.
    const bool isPattern =
        source.kind == SourceKind::Stills && !std::filesystem::is_directory(source.location);
    const Path input = isPattern ? Path(source.location).parent_path() / "." : Path(source.displayName());
    std::set<Path> folders;
    for (RecordingOptions& output : options.outputs) {
        const OutputFormat format = outputFormatOf(output);
        output.claims = claims;
        output.input = input;
        output.namesEachStill =
            source.kind == SourceKind::Stills && wantsFilePerInput(output.path) && !isVideo(format);
        folders.merge(checkOutputs(output, output.views.empty() ? views : output.views,
                                   output.namesEachStill ? filesReadBy(source) : std::vector<Path>()));
    }
    const std::string statsOwner =
        wantsFilePerInput(options.stats) ? "--stats for " + inQuotes(input.string()) : "--stats";
    options.stats = pathForInput(options.stats, input);

    if (!options.screenshot.empty() && outputFormatOf(options.screenshot) != OutputFormat::Png &&
        outputFormatOf(options.screenshot) != OutputFormat::Jpeg)
        throw UsageError("A screenshot is a picture. End its name in .png or .jpg.");
    for (const auto& [flag, report] : {std::pair{statsOwner, Path(options.stats == "-" ? "" : options.stats)},
                                       {"--screenshot", options.screenshot}}) {
        if (report.empty())
            continue;
        refuseUrl(report);
        claims->claim({report, {}, flag});
        if (std::error_code ignored; !std::filesystem::exists(report, ignored))
            folders.insert(report.parent_path());
    }
    checkReports(options);
    std::ranges::for_each(folders, prepareFolder);
}

std::vector<std::string> optionsWithoutEffect(const RunOptions& options, const SourceSpec& source,
                                              const Views& views)
{
    std::vector<std::string> warnings = options.warnings;
    const Mode& mode = options.mode;
    const bool isImages = source.kind == SourceKind::Still || source.kind == SourceKind::Stills;
    if (isImages && mode != Mode{.fps = mode.fps})
        warnings.emplace_back("The size and format in --mode have no effect: images keep their own.");
    else if (source.kind == SourceKind::Scene && !mode.format.empty() && mode.format != "BGR" &&
             mode.format != "MJPG")
        warnings.emplace_back("The format in --mode has no effect: a scene is BGR or MJPG.");
    else if (!isImages && source.kind != SourceKind::Scene && source.kind != SourceKind::Camera &&
             mode != Mode{})
        warnings.emplace_back("--mode has no effect: a file or a stream keeps its own size and rate.");

    if (options.start > 0 && source.isLive())
        warnings.emplace_back("--start has no effect: this source is live.");
    for (const RecordingOptions& output : options.outputs) {
        if (!output.isTable() && !output.isTake() && output.when.empty() && isVideo(outputFormatOf(output)) &&
            NumberedName::parse(output.path.filename().string()).value_or(NumberedName()).digits > 0)
            warnings.push_back(
                fmt::format("The % in {} stays in its name: a video is numbered only with --when.",
                            inQuotes(output.path.string())));
        const bool isOneView =
            wantsFilePerView(output) || (output.views.empty() ? views : output.views).size() == 1;
        if (output.canvasLimit != Size{} && isOneView)
            warnings.emplace_back(
                "--canvas has no effect: it bounds tiled views, and a single view keeps the source's size.");
        if (!isVideo(outputFormatOf(output)) &&
            (output.quality == Quality::Small || output.quality == Quality::High))
            warnings.emplace_back("--quality has no effect: it is for video.");
        if (const auto series = seriesOf(output); series && series->mayBeAccidental())
            warnings.push_back(fmt::format("The %d in {} numbers the frames, so the first is {}.",
                                           inQuotes(output.path.string()), inQuotes(series->with(0))));
    }
    return warnings;
}

void rethrowFailure(const Pipeline& pipeline)
{
    const PipelineStatus status = pipeline.status();
    if (status.failureIsUsage)
        throw UsageError(status.failure);
    if (!status.failure.empty())
        throw Error(status.failure);
    const SourceStatus source = pipeline.sourceStatus();
    if (source.state == SourceState::Failed && source.problemIsUsage)
        throw UsageError(source.problem);
    if (source.state == SourceState::Failed)
        throw SourceError(source.problem);
}

} // namespace kernelcam
