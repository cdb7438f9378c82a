#pragma once

#include "engine/engine.h"
#include "source/source.h"

namespace kernelcam {

// One call into the engine, with all that went in, so every view of it is of one frame.
struct Result {
    Frame frame;
    std::shared_ptr<const Settings> settings;
    Views visible; // The output may have more, for a recording.
    Continuity continuity;
    bool isNewFrame;          // False when the last frame was only filtered again.
    Clock::time_point moment; // When the picture came to look like this.
    Output output;

    Size size() const { return output.views.front().image.layout.size(); }
};

using SharedResult = std::shared_ptr<const Result>;

// Threads: the pipeline thread calls both. A live sink must not wait in them.
class ResultSink {
public:
    ResultSink() = default;
    ResultSink(const ResultSink&) = delete;
    ResultSink& operator=(const ResultSink&) = delete;
    virtual ~ResultSink() = default;

    // Those that it needs whether or not they are visible.
    virtual Views extraViews() const { return {}; }
    virtual void consume(const SharedResult& result) = 0;
};

} // namespace kernelcam
