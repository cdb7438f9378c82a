#include "cli/run.h"

#include "cli/json_output.h"
#include "core/text.h"
#include "record/output_names.h"
#include "source/stills_source.h"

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
          {"pipeline", run[Stage::Pipeline].dropped},
          {"display", run[Stage::Display].dropped},
          {"recorder", run[Stage::Recorder].dropped}}},
        {"ms",
         {{"gpu", timesOf(run.gpuMs)},
          {"process", timesOf(run.processMs)},
          {"paint", timesOf(run.paintMs)},
          {"latency", timesOf(run.latencyMs)}}},
    };
}

std::vector<Path> filesReadBy(const SourceSpec& source)
{
    if (source.kind == SourceKind::Stills)
        return listStills(source.location);
    if (source.kind == SourceKind::Still || source.kind == SourceKind::Video)
        return {source.location};
    return {};
}

} // namespace

void checkOutputsOf(const CommandLine& line, const SourceSpec& source, const Views& views)
{
    const std::vector<Path> inputs = filesReadBy(source);
    for (const RecordingOptions& output : line.outputs)
        checkOutputs(output, output.views.empty() ? views : output.views, inputs);
    if (!line.screenshot.empty() &&
        (isVideo(outputFormatOf(line.screenshot)) || outputFormatOf(line.screenshot) == OutputFormat::Flo))
        throw UsageError("A screenshot is a picture. End its name in .png or .jpg.");
    for (const Path& report : {Path(line.stats == "-" ? "" : line.stats), line.screenshot}) {
        std::error_code ignored;
        if (std::ranges::any_of(inputs, [&](const Path& input) {
                return std::filesystem::equivalent(report, input, ignored);
            }))
            throw UsageError(
                fmt::format("The output {} is the input. Choose another name.", inQuotes(report.string())));
        if (!report.empty() && !std::filesystem::exists(report, ignored))
            prepareFolder(report.parent_path());
    }
}

void writeStats(const CommandLine& line, Pipeline& pipeline)
{
    if (line.stats.empty())
        return;
    const std::string text = jsonText(statsOf(pipeline.statistics().snapshot(), pipeline.sourceStatus()));
    if (line.stats == "-")
        fmt::print("{}", text);
    else // In place, since it may be a pipe.
        writeAll(createFile(line.stats, IfExists::Replace),
                 {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, line.stats);
}

void rethrowFailure(const Pipeline& pipeline)
{
    if (const std::string failure = pipeline.status().failure; !failure.empty())
        throw Error(failure);
    const SourceStatus source = pipeline.sourceStatus();
    if (source.state == SourceState::Failed && source.problemIsUsage)
        throw UsageError(source.problem);
    if (source.state == SourceState::Failed)
        throw Error(source.problem);
}

} // namespace kernelcam
