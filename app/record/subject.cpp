#include "record/subject.h"

#include "record/output_names.h"
#include "writers/composer.h"

namespace kernelcam {
namespace {

class TakeSubject final : public Subject {
public:
    bool isReplayed() const override { return true; }
};

// The picture is composed from whole views, on the recorder's thread.
class ComposedSubject : public Subject {
public:
    explicit ComposedSubject(Size canvas) : canvas_(canvas) {}

    bool needsWholeViews() const override { return true; }
    bool isIn(const Result& result, const Views& views) const override
    {
        return !result.rendered.empty() || result.stage ||
               (views.empty() ? result.hasWholeViews() : Subject::isIn(result, views));
    }
    Size canvas() const override { return canvas_; }

protected:
    void settleCanvas(Size canvas) { canvas_ = canvas; }

private:
    Size canvas_;
};

// The engine scales and tiles the views, so that only the video's own pixels come back from the GPU.
class RenderedSubject final : public ComposedSubject {
public:
    explicit RenderedSubject(const RecordingOptions& options)
        : ComposedSubject(options.canvas), options_(options)
    {
    }

    std::vector<Rendering> renderings(const Result& upcoming, const Views& chosen) override
    {
        const Views& views = chosen.empty() ? upcoming.visible : chosen;
        if (upcoming.chain.existing(views) != views)
            return {};
        if (canvas() == Size{})
            settleCanvas(canvasFor(upcoming, views, videoCanvasLimitOf(options_)));
        if (upcoming.comparison || needsWholeViews())
            return {};
        Rendering rendering = tilingOf(upcoming, views, canvas());
        rendering.isForVideo = true;
        return {rendering};
    }

    bool needsWholeViews() const override { return std::max(canvas().width, canvas().height) > maxFrameSide; }

private:
    const RecordingOptions& options_;
};

} // namespace

bool Subject::isIn(const Result& result, const Views& views) const
{
    return std::ranges::all_of(views, [&](const std::string& view) { return result.has(view); });
}

std::unique_ptr<Subject> makeSubject(const RecordingOptions& options)
{
    if (options.isTake())
        return std::make_unique<TakeSubject>();
    if (options.isTable())
        return std::make_unique<Subject>();
    if (options.kind == RecordingKind::Tiles && options.quality != Quality::Lossless &&
        options.burnIn == BurnIn{} && !wantsFilePerView(options) && isVideo(outputFormatOf(options)))
        return std::make_unique<RenderedSubject>(options);
    return std::make_unique<ComposedSubject>(options.canvas);
}

} // namespace kernelcam
