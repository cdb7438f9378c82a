#pragma once

#include "pipeline/result.h"
#include "record/recording_options.h"

namespace kernelcam {

struct Ending {
    double time = 0;
    bool hasFailed = false;   // What was written is kept, but it must not replace an older file.
    bool ofTheSource = false; // The whole input was read, so sound that outlasts its picture is kept.
};

// Puts results into one file, or one numbered series. Throws Error.
// Threads: the recorder's alone.
class Writer {
public:
    Writer() = default;
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    virtual ~Writer() = default;

    // Times are in seconds from the start, and rise.
    virtual void write(const SharedResult& result, double time) = 0;
    virtual void finish(const Ending& ending) = 0;

    virtual std::uint64_t bytesWritten() const = 0;
    virtual std::string encoderName() const = 0;
};

// What a writer learns from the first frame.
struct WriterStart {
    const RecordingOptions& options; // With this writer's own path and views.
    const Result& first;
    LossReporter lose;

    double nominalFps() const { return first.frame.source->mode.fps > 0 ? first.frame.source->mode.fps : 30; }
};

std::unique_ptr<Writer> makeImageWriter(const WriterStart& start);
std::unique_ptr<Writer> makeVideoWriter(const WriterStart& start);
std::unique_ptr<Writer> makeTakeWriter(const WriterStart& start);

} // namespace kernelcam
