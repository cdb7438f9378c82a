#include "pipeline/processor.h"

#include "common/log.h"
#include "common/mat.h"
#include "engine/relevance.h"
#include "filters/ingest/ingest.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

constexpr int pinnedStrand = 1;

bool shows(const View& view, const View& plane)
{
    return &view.plain() == &plane || view.numbers == &plane;
}

Views viewsFor(const Task& task, const Settings& settings)
{
    const Result& result = task.result;
    Views views = result.visible;
    addMissing(views, task.wishes.hidden);
    for (const auto& sink : task.sinks)
        addMissing(views, sink->extraViews());
    if (task.wishes.probing)
        addMissing(views, inputsBehind(settings, result.visible));
    for (const View* view : result.visible) {
        const bool isJudged = result.frame.truth && view->numbers == result.frame.truth->view;
        if (view->numbers != nullptr && (task.wishes.probing || isJudged))
            addMissing(views, {view->numbers});
    }
    return views;
}

// The wish may be a moment older than the views, and must not start a filter of its own.
const View* histogramFor(const Task& task)
{
    const View* view = task.wishes.histogramOf;
    const Result& result = task.result;
    return view != nullptr && (contains(result.visible, *view) ||
                               contains(inputsBehind(*result.settings, result.visible), *view))
               ? view
               : nullptr;
}

Image wipeBetween(const Image& left, const Image& right, int column, const ImagePool& pool)
{
    if (left.buffer == right.buffer)
        return right;
    const Layout layout = left.layout.format == PixelFormat::Bgr ? left.layout : right.layout;
    Image wiped = pool.acquire(layout);
    for (const auto& [side, columns] :
         {std::pair{&left, cv::Range(0, column)}, {&right, cv::Range(column, layout.width)}}) {
        if (columns.empty())
            continue;
        const cv::Mat part = asMat(wiped).colRange(columns);
        if (side->layout.format == layout.format)
            asMat(*side).colRange(columns).copyTo(part);
        else
            cv::cvtColor(asMat(*side).colRange(columns), part, cv::COLOR_GRAY2BGR);
    }
    return wiped;
}

void judge(Result& result, const std::optional<Frame>& previous)
{
    const Truth* truth = result.frame.truth.get();
    if (truth == nullptr || !previous || !Orientation::from(*result.settings).changesNothing())
        return;
    Views judged;
    for (const View* view : result.visible) {
        const View* plane = view->numbers != nullptr ? view->numbers : view;
        if (!shows(*view, *truth->view) || contains(judged, *plane))
            continue;
        judged.push_back(plane);
        if (std::string verdict = truth->judge(*result.output.find(*plane), previous->time); !verdict.empty())
            result.output.report.readouts.push_back({view, std::move(verdict)});
    }
}

} // namespace

Processor::Processor(const EngineOptions& options, bool live)
    : live_(live), choice_{options.backend != Backend::Cpu, options.memory}, engine_(options)
{
}

SharedResult Processor::process(Task& task)
{
    if (choice_ != task.wishes.engine || engineRequests_ != task.wishes.engineRequests) {
        choice_ = task.wishes.engine;
        engineRequests_ = task.wishes.engineRequests;
        engine_.choose(choice_);
    }
    if (std::exchange(pinned_, task.wishes.pinned) && !pinned_)
        engine_.forget(pinnedStrand);

    Result result = task.result;
    const std::shared_ptr<const Settings> wanted = result.settings;
    const Views views = viewsFor(task, *wanted);
    // A frame that is stepped back to is in no hurry, and a take must replay as it was.
    const bool isGoverned = live_ && result.isNewFrame && !result.frame.previous && !result.frame.recorded &&
                            !engine_.status().onGpu;
    if (std::optional<Settings> lowered = isGoverned ? governor_.lower(*wanted, views) : std::nullopt)
        result.settings = std::make_shared<Settings>(*std::move(lowered));

    if (result.continuity == Continuity::LeadIn) {
        sendLeadIn(std::move(result), task, views);
        return nullptr;
    }
    if (task.needsLeadIn && anyLooksBack(*wanted, views)) {
        Result leadIn = result;
        leadIn.frame = task.previous.value_or(result.frame);
        leadIn.continuity = Continuity::LeadIn;
        sendLeadIn(std::move(leadIn), task, views);
    }
    call(result, task, views);
    if (result.comparison) {
        for (const View* view : result.visible) {
            result.comparison->wiped.push_back(
                {view, wipeBetween(*result.comparison->output.find(*view), *result.output.find(*view),
                                   result.comparison->wipe, wipePool_)});
        }
    }
    if (isGoverned && !result.output.engine->onGpu)
        governor_.observe(result, *wanted);
    if (live_)
        judge(result, task.previous);
    return std::make_shared<const Result>(std::move(result));
}

void Processor::call(Result& result, const Task& task, const Views& views)
{
    const Image& frame = result.frame.image;
    result.output =
        engine_.process({frame, *result.settings, views, result.continuity, live_, histogramFor(task)});
    if (std::exchange(reportedEngine_, result.output.engine) != result.output.engine)
        reportEngine(*result.output.engine);
    if (!pinned_)
        return;

    // Both sides must be of the same picture, the same way up.
    Settings settings = *pinned_;
    for (const Param* param : {&inputMirror, &inputRotate})
        settings.set(*param, result.settings->value(*param));
    if (result.isNewFrame && !result.output.engine->onGpu)
        settings = governor_.lower(settings, views).value_or(settings);
    Output output = engine_.process(
        {frame, settings, viewsFor(task, settings), result.continuity, live_, nullptr, pinnedStrand});
    const auto wipe =
        static_cast<int>(std::lround(std::clamp(task.wishes.wipe, 0.0, 1.0) * result.size().width));
    result.comparison = {std::move(settings), std::move(output), wipe, {}};
}

void Processor::sendLeadIn(Result leadIn, const Task& task, const Views& views)
{
    if (leadIn.frame.image.layout.size() != task.result.frame.image.layout.size())
        leadIn.frame = task.result.frame;
    call(leadIn, task, views);
    const auto shared = std::make_shared<const Result>(std::move(leadIn));
    for (const auto& sink : task.sinks) {
        if (sink->takesLeadIns())
            sink->consume(shared);
    }
}

void Processor::reportEngine(const EngineStatus& status)
{
    if (!status.fallbackReason.empty())
        logWarning(fmt::format("Running on the CPU. {}", status.fallbackReason));
    else if (status.onGpu && status.memory != choice_.memory)
        logWarning(fmt::format("{} cannot map host memory, so frames are copied to it.", status.device));
    else if (!status.gpuStarting)
        logInfo(fmt::format("Running on {}.", status.device));
}

} // namespace kernelcam
