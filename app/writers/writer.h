#pragma once

#include "pipeline/result.h"
#include "record/output_names.h"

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
    // The packets came with the frame that is at `recordingTime` before any cut, and at `time` in this file.
    virtual void addVoice(const SoundPackets& /*packets*/, double /*recordingTime*/, double /*time*/) {}
    virtual void finish(const Ending& ending) = 0;

    virtual std::uint64_t bytesWritten() const = 0;
    virtual std::string encoderName() const = 0;
};

// Holds what a writer learns from the first frame.
struct WriterStart {
    const RecordingOptions& options; // These have this writer's own path and views.
    const Result& first;
    LossReporter lose;
    OutputName name{};

    double nominalFps() const { return first.frame.source->mode.fps > 0 ? first.frame.source->mode.fps : 30; }
};

std::unique_ptr<Writer> makeImageWriter(const WriterStart& start);
std::unique_ptr<Writer> makeVideoWriter(const WriterStart& start);
std::unique_ptr<Writer> makeTakeWriter(const WriterStart& start);
std::unique_ptr<Writer> makeY4mWriter(const WriterStart& start);
std::unique_ptr<Writer> makeTableWriter(const WriterStart& start);

// Says so if a series has files past the `count` that this run has written. They are the user's, so they
// stay.
void reportStaleFiles(const OutputName& name, std::uint64_t count, const LossReporter& lose);

} // namespace kernelcam
