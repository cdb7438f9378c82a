#pragma once

#include "pipeline/governor.h"

namespace kernelcam {

// What the window asks of each frame besides its views.
struct Wishes {
    EngineChoice engine{};
    int engineRequests = 0; // Counted, so that a GPU that has failed can be asked for again.
    Views hidden{};         // Made although they are not visible, so that their filters go on learning.
    bool probing = false;
    const View* histogramOf = nullptr;
    std::shared_ptr<const Settings> pinned{};
    double wipe = 0.5; // As a share of the width.

    bool operator==(const Wishes&) const = default;
};

// A frame, with all that was asked of it at one moment.
struct Task {
    Result result; // Without its output.
    std::optional<Frame> previous;
    bool needsLeadIn; // False for a take's own repeats, which bring theirs.
    Wishes wishes;
    std::vector<std::shared_ptr<ResultSink>> sinks;
};

// Makes the calls into the engine that one task needs.
// Threads: the pipeline's.
class Processor {
public:
    Processor(const EngineOptions& options, bool live);

    // Lead-ins go straight to the sinks that take them, and then nothing is returned for them.
    SharedResult process(Task& task);

private:
    void call(Result& result, const Task& task, const Views& views);
    void sendLeadIn(Result leadIn, const Task& task, const Views& views);
    void reportEngine(const EngineStatus& status);

    bool live_;
    EngineChoice choice_;
    int engineRequests_ = 0;
    Engine engine_;
    std::shared_ptr<const EngineStatus> reportedEngine_;
    std::shared_ptr<const Settings> pinned_;
    Governor governor_;
    ImagePool wipePool_;
};

} // namespace kernelcam
