#include "base/text.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "common/log.h"
#include "common/signals.h"
#include "record/output_names.h"
#include "record/recorder.h"
#include "run/chain_flags.h"
#include "run/reports.h"
#include "run/run_checks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <semaphore>

namespace kernelcam {
namespace {

using Recorders = std::vector<std::shared_ptr<Recorder>>;

bool anyHasStopped(const Recorders& recorders)
{
    return std::ranges::any_of(recorders, [](const auto& recorder) {
        return recorder->status().state != RecordingState::Recording;
    });
}

// Returns the first failure, if any.
std::string finish(const Recorders& recorders, Recorder::Why why)
{
    std::string failure;
    for (const auto& recorder : recorders) {
        recorder->stop(why);
        recorder->wait();
        const RecordingStatus status = recorder->status();
        for (const Path& file : status.files)
            logInfo(fmt::format("Wrote {} as {}.", inQuotes(file.string()), status.encoder));
        if (failure.empty())
            failure = status.failure;
    }
    return failure;
}

// In each of these cases the outputs exist, but a script must still learn that they are incomplete.
void refuseIncomplete(const CommandLine& line, Pipeline& pipeline, bool isInBatch)
{
    if (const std::string refusal = pipeline.status().refusal; !refusal.empty())
        throw Error("The output is written, but some of its views are blank. " + refusal);
    const SourceInfo source = pipeline.sourceStatus().info;
    const std::uint64_t skipped = pipeline.statistics().snapshot()[Stage::Source].dropped;
    if (skipped > 0 && source.isTake)
        throw Error("The output is written, but it is not an exact replay, because the take is damaged.");
    const auto treatsStillsApart = [](const RecordingOptions& output) {
        return output.isTable() || output.namesEachStill;
    };
    if (skipped > 0 && source.kind == SourceKind::Stills &&
        (isInBatch || std::ranges::any_of(line.outputs, treatsStillsApart)))
        throw Error(fmt::format("The output is written, but without {} of the images in {}.", skipped,
                                inQuotes(source.name)));
}

// `shared` has the recorders that outlast this source, and is null if there is no other source.
ExitStatus processOne(const BatchItem& item, const Recorders* shared)
{
    const CommandLine& line = item.line;
    const auto holdsSound = [](const RecordingOptions& output) {
        return !output.isTake() && isVideo(outputFormatOf(output));
    };
    const auto trust = std::make_shared<CodeTrust>();
    if (line.allowsCode)
        trust->allowAll();
    for (const Step* step : stepsWithNamedCode(line, item.request.chain))
        trust->allow(step->code());
    std::counting_semaphore changes(0);
    Pipeline pipeline({.engine = line.engine,
                       .live = false,
                       .frameLimit = line.frames,
                       .timeLimit = line.duration,
                       .keepsSound = std::ranges::any_of(line.outputs, holdsSound),
                       .needsExactNumbers = std::ranges::any_of(line.outputs, &RecordingOptions::isTable),
                       .reading = line.reading,
                       .mayDecodeOnGpu = line.decoder == Decoder::Auto &&
                                         std::ranges::none_of(line.outputs, &RecordingOptions::isTake),
                       .trust = trust,
                       .onChange = [&] { changes.release(); }});
    pipeline.setRequest(item.request);
    Recorders own;
    for (RecordingOptions output : line.outputs) {
        output.start = item.source.isLive() ? 0 : line.start;
        if (shared == nullptr || !isSharedByBatch(output))
            own.push_back(std::make_shared<Recorder>(output, own.empty() ? &pipeline.statistics() : nullptr));
    }
    Recorders all = own;
    addMissing(all, shared != nullptr ? *shared : Recorders());
    for (const auto& recorder : all)
        pipeline.attach(recorder);
    auto progress = isatty(STDERR_FILENO) != 0 ? std::make_shared<Progress>(line) : nullptr;
    if (progress)
        pipeline.attach(progress);

    pipeline.open(openerFor(item.source), false, false, line.start);
    while (!pipeline.finished() && !interrupted() && !anyHasStopped(all))
        changes.try_acquire_for(std::chrono::milliseconds(50));

    // A signal is the usual end of a live source, even one that has not given a frame yet.
    const bool isLive = item.source.kind == SourceKind::Camera || pipeline.sourceStatus().info.endless;
    const bool cutShort = !pipeline.finished() && !isLive;
    pipeline.stop();
    pipeline.detach(std::exchange(progress, nullptr));
    const bool ended = !cutShort && pipeline.sourceStatus().state == SourceState::Ended;
    Recorder::Why why =
        ended && !line.frames && !line.duration ? Recorder::Why::EndOfSource : Recorder::Why::Asked;
    if (cutShort || pipeline.sourceStatus().state == SourceState::Failed ||
        !pipeline.status().failure.empty())
        why = Recorder::Why::Failure;
    const std::string failure = finish(own, why);

    if (pipeline.statistics().snapshot().engine)
        writeStats(line, pipeline);
    rethrowFailure(pipeline);
    if (!failure.empty())
        throw Error(failure);
    refuseIncomplete(line, pipeline, shared != nullptr);
    return cutShort ? exitInterrupted : exitDone;
}

ExitStatus processAll(const Batch& batch)
{
    Recorders shared;
    for (const RecordingOptions& output :
         batch.items.empty() ? std::vector<RecordingOptions>() : batch.items.front().line.outputs) {
        if (isSharedByBatch(output))
            shared.push_back(std::make_shared<Recorder>(output, nullptr));
    }
    std::size_t failed = batch.missing;
    for (auto item = batch.items.begin();
         item != batch.items.end() && !interrupted() && !anyHasStopped(shared); ++item) {
        try {
            processOne(*item, &shared);
        } catch (const SourceError& error) {
            logError(error.what());
            ++failed;
        } catch (const Error& error) {
            logError(fmt::format("{}: {}", inQuotes(item->source.displayName()), error.what()));
            ++failed;
        }
    }
    if (const std::string failure =
            finish(shared, interrupted() ? Recorder::Why::Failure : Recorder::Why::Asked);
        !failure.empty())
        throw Error(failure);
    if (interrupted())
        return exitInterrupted;
    if (failed > 0)
        throw Error(fmt::format("{} of the {} sources failed. The reasons are above.", failed,
                                batch.items.size() + batch.missing));
    return exitDone;
}

} // namespace

int runProcess(const CommandLine& line)
{
    const Batch batch = planBatch(line);
    catchSignals();
    return line.laterSources.empty() ? processOne(batch.items.front(), nullptr) : processAll(batch);
}

} // namespace kernelcam
