#pragma once

#include "engine/engine.h"
#include "source/source.h"

namespace kernelcam {

// The same frame under pinned settings, A, which show to the left of a wipe.
struct Comparison {
    Settings settings;
    Output output;
    int wipe;                     // The first column of B.
    std::vector<ViewImage> wiped; // Of the visible views.
};

// One call into the engine, with all that went in, so every view of it is of one frame.
struct Result {
    Frame frame;
    std::shared_ptr<const Settings> settings;
    Views visible; // The output may have more, for a recording or a probe.
    Continuity continuity;
    bool isNewFrame;  // False when the last frame was only filtered again.
    TimePoint moment; // When the picture came to look like this.
    Output output{};
    std::optional<Comparison> comparison{};

    Size size() const { return output.views.front().image.layout.size(); }

    // As it is shown and recorded.
    const Image& picture(const View& view) const
    {
        if (comparison) {
            const auto wiped = std::ranges::find(comparison->wiped, &view, &ViewImage::view);
            if (wiped != comparison->wiped.end())
                return wiped->image;
        }
        return *output.find(view);
    }
};

using SharedResult = std::shared_ptr<const Result>;

// Threads: the pipeline thread calls them all. A live sink must not wait in them.
class ResultSink {
public:
    ResultSink() = default;
    ResultSink(const ResultSink&) = delete;
    ResultSink& operator=(const ResultSink&) = delete;
    virtual ~ResultSink() = default;

    // Those that it needs whether or not they are visible.
    virtual Views extraViews() const { return {}; }

    // A lead-in has a frame and settings, but no pictures worth looking at.
    virtual bool takesLeadIns() const { return false; }
    virtual void consume(const SharedResult& result) = 0;
};

} // namespace kernelcam
