#include "cli/run.h"

#include "cli/json_output.h"
#include "core/text.h"
#include "record/file_claims.h"
#include "record/output_names.h"
#include "source/stills/still_list.h"

namespace kernelcam {
namespace {

Json timesOf(const std::optional<Percentiles>& times)
{
    return times ? Json{{"p50", toThreeDecimals(times->p50)}, {"p99", toThreeDecimals(times->p99)}} : Json();
}

Json statsOf(const StatisticsSnapshot& run, const SourceStatus& source)
{
    const EngineStatus engine = run.engine ? *run.engine : EngineStatus{};
    const Mode& mode = source.info.mode;
    Json losses;
    for (std::size_t i = 0; i < lossNames.size(); ++i)
        losses[std::string(lossNames[i])] = run.losses.at(i);
    return {
        {"backend", engine.backendName()},
        {"memory", engine.onGpu ? Json(engine.memoryName()) : Json()},
        {"device", engine.device},
        {"fallback_reason", engine.fallbackReason.empty() ? Json() : Json(engine.fallbackReason)},
        {"source",
         {{"name", source.info.name},
          {"width", mode.size.width},
          {"height", mode.size.height},
          {"fps", toThreeDecimals(mode.fps)},
          {"format", mode.format},
          {"reconnects", source.reconnects}}},
        {"frames",
         {{"captured", run[Stage::Source].passed},
          {"processed", run[Stage::Pipeline].passed},
          {"shown", run[Stage::Display].passed},
          {"recorded", run[Stage::Recorder].passed}}},
        {"dropped",
         {{"source", run[Stage::Source].dropped},
          {"usb", run.usb.dropped},
          {"pipeline", run[Stage::Pipeline].dropped},
          {"display", run[Stage::Display].dropped},
          {"recorder", run[Stage::Recorder].dropped}}},
        {"losses", losses},
        {"ms",
         {{"gpu", timesOf(run.gpuMs)},
          {"decode", timesOf(run.decodeMs)},
          {"process", timesOf(run.processMs)},
          {"paint", timesOf(run.paintMs)},
          {"latency", timesOf(run.latencyMs)}}},
    };
}

std::vector<Path> filesReadBy(const SourceSpec& source)
{
    if (source.kind == SourceKind::Stills)
        return listStills(source.location).files;
    if (source.kind == SourceKind::Still || source.kind == SourceKind::Video)
        return {source.location == standardInputName ? standardInputPath : source.location};
    return {};
}

} // namespace

void claimInputs(const SourceSpec& source, FileClaims& claims)
{
    for (const Path& input : filesReadBy(source))
        claims.addInput(input);
}

void checkOutputsOf(CommandLine& line, const SourceSpec& source, const Views& views,
                    const std::shared_ptr<FileClaims>& claims)
{
    // A pattern of images is known by its folder.
    const bool isPattern =
        source.kind == SourceKind::Stills && !std::filesystem::is_directory(source.location);
    const Path input = isPattern ? Path(source.location).parent_path() / "." : Path(source.displayName());
    std::set<Path> folders;
    for (RecordingOptions& output : line.outputs) {
        const OutputFormat format = outputFormatOf(output);
        output.claims = claims;
        output.input = input;
        output.namesEachStill =
            source.kind == SourceKind::Stills && wantsFilePerInput(output.path) && !isVideo(format);
        folders.merge(checkOutputs(output, output.views.empty() ? views : output.views,
                                   output.namesEachStill ? filesReadBy(source) : std::vector<Path>()));
    }
    const std::string statsOwner =
        wantsFilePerInput(line.stats) ? "--stats for " + inQuotes(input.string()) : "--stats";
    line.stats = pathForInput(line.stats, input);

    // Reports replace their files without asking, so the preset must be protected from them too.
    claims->addInput(line.presetName);
    claims->addInput(line.showName);
    if (!line.screenshot.empty() && outputFormatOf(line.screenshot) != OutputFormat::Png &&
        outputFormatOf(line.screenshot) != OutputFormat::Jpeg)
        throw UsageError("A screenshot is a picture. End its name in .png or .jpg.");
    for (const auto& [flag, report] : {std::pair{statsOwner, Path(line.stats == "-" ? "" : line.stats)},
                                       {"--screenshot", line.screenshot}}) {
        if (report.empty())
            continue;
        refuseUrl(report);
        claims->claim({report, {}, flag});
        if (std::error_code ignored; !std::filesystem::exists(report, ignored))
            folders.insert(report.parent_path());
    }
    std::ranges::for_each(folders, prepareFolder);
}

std::vector<std::string> optionsWithoutEffect(const CommandLine& line, const SourceSpec& source,
                                              const Views& views)
{
    std::vector<std::string> warnings = line.warnings;
    const Mode& mode = line.mode;
    const bool isImages = source.kind == SourceKind::Still || source.kind == SourceKind::Stills;
    if (isImages && mode != Mode{.fps = mode.fps})
        warnings.emplace_back("The size and format in --mode have no effect: images keep their own.");
    else if (source.kind == SourceKind::Scene && !mode.format.empty() && mode.format != "BGR" &&
             mode.format != "MJPG")
        warnings.emplace_back("The format in --mode has no effect: a scene is BGR or MJPG.");
    else if (!isImages && source.kind != SourceKind::Scene && source.kind != SourceKind::Camera &&
             mode != Mode{})
        warnings.emplace_back("--mode has no effect: a file or a stream keeps its own size and rate.");

    if (line.start > 0 && source.isLive())
        warnings.emplace_back("--start has no effect: this source is live.");
    for (const RecordingOptions& output : line.outputs) {
        if (!output.isTable && !output.isTake && output.when.empty() && isVideo(outputFormatOf(output)) &&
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

void writeStats(const CommandLine& line, Pipeline& pipeline)
{
    if (line.stats.empty())
        return;
    const std::string text = jsonText(statsOf(pipeline.statistics().snapshot(), pipeline.sourceStatus()));
    if (line.stats == "-")
        fmt::print("{}", text);
    else
        writeFile(line.stats, text, IfExists::Replace);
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
        throw Error(source.problem);
}

} // namespace kernelcam
