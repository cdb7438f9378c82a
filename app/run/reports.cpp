#include "run/reports.h"

#include "base/text.h"
#include "record/output_names.h"
#include "record/snapshot.h"
#include "run/json_output.h"

#include <QImageReader>

namespace kernelcam {
namespace {

// A screenshot has this key among its texts.
constexpr const char* screenshotKey = "KernelcamScreenshot";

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

bool holdsStats(const Path& file)
try {
    const Json found = parseJson(readFile(file, 1 << 16));
    return found.contains("backend") && found.contains("frames") && found.contains("dropped") &&
           found.contains("ms");
} catch (const std::exception&) {
    return false;
}

bool holdsScreenshot(const Path& file)
{
    return QImageReader(QString::fromStdString(file.string())).textKeys().contains(screenshotKey);
}

// Nothing is lost by writing to a device, a pipe or an empty file either.
void refuseToReplace(const RunOptions& options, const Path& file, std::string_view flag,
                     bool (*isReport)(const Path&))
{
    std::error_code ignored;
    const Path place = resolved(file);
    if (!options.overwrites && std::filesystem::is_regular_file(place, ignored) &&
        !std::filesystem::is_empty(place, ignored) && !isReport(place))
        throw UsageError(fmt::format(
            "{} exists already, and {} did not write it. Choose another name, or add --overwrite.",
            inQuotes(file.string()), flag));
}

} // namespace

void checkReports(const RunOptions& options)
{
    if (!options.stats.empty() && options.stats != standardOutputName)
        refuseToReplace(options, options.stats, "--stats", holdsStats);
    if (!options.screenshot.empty())
        refuseToReplace(options, options.screenshot, "--screenshot", holdsScreenshot);
}

// This and the next check again, because another file may have been saved under the name during the run.
void writeStats(const RunOptions& options, Pipeline& pipeline)
{
    if (options.stats.empty())
        return;
    const std::string text = jsonText(statsOf(pipeline.statistics().snapshot(), pipeline.sourceStatus()));
    if (options.stats == standardOutputName) {
        fmt::print("{}", text);
        return;
    }
    refuseToReplace(options, options.stats, "--stats", holdsStats);
    writeFile(options.stats, text, IfExists::Replace);
}

void writeScreenshot(const RunOptions& options, QImage picture)
{
    if (options.screenshot.empty() || picture.isNull())
        return;
    picture.setText(screenshotKey, "1");
    const bool isPng = outputFormatOf(options.screenshot) == OutputFormat::Png;
    refuseToReplace(options, options.screenshot, "--screenshot", holdsScreenshot);
    writeFile(options.screenshot, encodeImage(picture, isPng ? "png" : "jpeg"), IfExists::Replace);
}

} // namespace kernelcam
