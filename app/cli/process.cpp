#include "cli/chain_flags.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "common/log.h"
#include "common/signals.h"
#include "common/units.h"
#include "core/text.h"
#include "record/output_names.h"
#include "record/recorder.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <semaphore>

namespace kernelcam {
namespace {

using Recorders = std::vector<std::shared_ptr<Recorder>>;

// One line on a terminal, rewritten as the work goes on.
class Progress final : public ResultSink {
public:
    explicit Progress(const CommandLine& line) : line_(line) {}
    ~Progress() override
    {
        if (drawn_)
            std::fputs("\r\033[K", stderr);
    }

    void consume(const SharedResult& result) override
    {
        ++frames_;
        if (millisecondsSince(drawnAt_) < 100)
            return;
        drawnAt_ = SteadyClock::now();
        const double elapsed = millisecondsSince(start_) / 1000;
        std::string text =
            fmt::format("frame {}, {:.0f} fps", frames_, static_cast<double>(frames_) / elapsed);
        if (const double share = shareDone(result->frame); share > 0)
            text = fmt::format("{:3.0f}%, {}, {} remaining", 100 * share, text,
                               clockText(elapsed * (1 - share) / share));
        // The cursor goes back to the start, so that a log line writes over this one.
        std::fputs(fmt::format("\033[K{}\r", text).c_str(), stderr);
        drawn_ = true;
    }

private:
    // By whichever end is nearest; 0 if there is none.
    double shareDone(const Frame& frame) const
    {
        double share = line_.frames ? static_cast<double>(frames_) / static_cast<double>(*line_.frames) : 0;
        for (const double end : {frame.source->duration, line_.duration.value_or(0)}) {
            if (end > 0)
                share = std::max(share, (frame.time + frame.duration) / end);
        }
        return std::min(share, 1.0);
    }

    const CommandLine& line_;
    TimePoint start_ = SteadyClock::now();
    TimePoint drawnAt_ = start_;
    std::uint64_t frames_ = 0;
    bool drawn_ = false;
};

// Gives each output its views, and returns what the pipeline is to be asked for.
PipelineRequest planOutputs(std::vector<RecordingOptions>& outputs, const ChainFlags& flags)
{
    const Chain chain = flags.takeChanges ? flags.takeChanges->applyTo(flags.chain) : flags.chain;
    Views views = flags.views;
    for (RecordingOptions& output : outputs) {
        if (output.isTake)
            continue;
        const bool holdsVectors = outputFormatOf(output.path) == OutputFormat::Flo;
        output.views = holdsVectors ? viewsWithVectors(chain, flags.views) : flags.views;
        if (holdsVectors && output.views.size() > 1 && !wantsFilePerView(output.path)) {
            throw UsageError(fmt::format("A .flo file holds one field of vectors, and the views have "
                                         "several: {}. Put {{view}} in its name.",
                                         fmt::join(output.views, ", ")));
        }
        if (views.empty())
            views = output.views;
    }
    return {.chain = chain,
            .views = views.empty() ? defaultViews() : views,
            .takeChanges = flags.takeChanges.value_or(Retuning()),
            .takeViews = views};
}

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

} // namespace

int runProcess(CommandLine line)
{
    const SourceSpec source = resolveSource(line.source.value_or(""), line.mode);
    const PipelineRequest request = planOutputs(line.outputs, resolveChainFlags(line, source, {}));
    checkOutputsOf(line, source, request.views);
    std::ranges::for_each(optionsWithoutEffect(line, source, request.views), logWarning);
    const auto holdsSound = [](const RecordingOptions& output) {
        return !output.isTake && isVideo(outputFormatOf(output.path));
    };
    catchSignals();

    std::counting_semaphore changes(0);
    Pipeline pipeline({.engine = line.engine,
                       .live = false,
                       .frameLimit = line.frames,
                       .timeLimit = line.duration,
                       .keepsSound = std::ranges::any_of(line.outputs, holdsSound),
                       .onChange = [&] { changes.release(); }});
    pipeline.setRequest(request);
    Recorders recorders;
    for (const RecordingOptions& output : line.outputs) {
        recorders.push_back(
            std::make_shared<Recorder>(output, recorders.empty() ? &pipeline.statistics() : nullptr));
        pipeline.attach(recorders.back());
    }
    auto progress = isatty(STDERR_FILENO) != 0 ? std::make_shared<Progress>(line) : nullptr;
    if (progress)
        pipeline.attach(progress);

    pipeline.open(openerFor(source));
    while (!pipeline.finished() && !interrupted() && !anyHasStopped(recorders))
        changes.try_acquire_for(std::chrono::milliseconds(50));
    // A signal is the usual end of a live source, even one that has not given a frame yet.
    const bool isLive = source.kind == SourceKind::Camera || pipeline.sourceStatus().info.endless;
    const bool cutShort = !pipeline.finished() && !isLive;
    pipeline.stop();
    pipeline.detach(std::exchange(progress, nullptr));

    const bool ended = !cutShort && pipeline.sourceStatus().state == SourceState::Ended;
    Recorder::Why why =
        ended && !line.frames && !line.duration ? Recorder::Why::EndOfSource : Recorder::Why::Asked;
    if (cutShort || pipeline.sourceStatus().state == SourceState::Failed ||
        !pipeline.status().failure.empty())
        why = Recorder::Why::Failure;
    const std::string failure = finish(recorders, why);
    if (pipeline.statistics().snapshot().engine)
        writeStats(line, pipeline);
    rethrowFailure(pipeline);
    if (!failure.empty())
        throw Error(failure);
    if (const std::string refusal = pipeline.status().refusal; !refusal.empty())
        throw Error("The output is written, but some of its views are blank. " + refusal);
    if (pipeline.sourceStatus().info.isTake && pipeline.statistics().snapshot()[Stage::Source].dropped > 0)
        throw Error("The output is written, but it is not an exact replay, because the take is damaged.");
    return cutShort ? exitInterrupted : exitDone;
}

} // namespace kernelcam
