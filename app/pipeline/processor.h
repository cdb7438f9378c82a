#pragma once

#include "pipeline/continuity.h"
#include "pipeline/governor.h"
#include "pipeline/pipeline_request.h"
#include "source/picture_files.h"

namespace kernelcam {

using Sinks = std::vector<std::shared_ptr<ResultSink>>;

// Makes the calls into the engine that one frame needs.
// Threads: the pipeline's.
class Processor {
public:
    Processor(const EngineOptions& options, bool live, SharedClock clock, const CodeTrust* trust);

    bool isOnGpu() const { return engine_.status().onGpu; }
    void chooseEngine(EngineChoice choice);

    // A compressed frame gets its pixels from libjpeg, unless the GPU can decode it. Throws CorruptFrame.
    void decode(Frame& frame);

    // A lead-in (see Continuity) goes straight to the sinks that take those, and nothing is returned for it.
    SharedResult process(const TrackedFrame& tracked, const PipelineRequest& request,
                         std::vector<std::string> restartedSteps, const Sinks& sinks);

private:
    void call(Result& result, const Views& views, std::optional<ChainViews> pinned, Urgency urgency);
    void reportEngine(const EngineStatus& status);

    bool live_;
    SharedClock clock_;
    const CodeTrust* trust_;
    MemoryMode wantedMemory_;
    Engine engine_;
    std::shared_ptr<const EngineStatus> reportedEngine_;
    Governor governor_;
    ImagePool pool_;
    PictureFiles pictureFiles_;
};

} // namespace kernelcam
