#pragma once

#include "pipeline/result.h"
#include "record/recording_options.h"

namespace kernelcam {

// A subject is what one kind of recording keeps of each result. The queue, the clock and the naming of files
// are the same for all kinds, and are the Recorder's. Threads: one at a time.
class Subject {
public:
    Subject() = default;
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    virtual ~Subject() = default;

    // These two are as in ResultSink. If `views` is empty, the visible ones are recorded.
    virtual std::vector<Rendering> renderings(const Result& /*upcoming*/, const Views& /*views*/)
    {
        return {};
    }
    virtual bool needsWholeViews() const { return false; }

    // A result that was under way when the recording began may lack what the subject asks for.
    virtual bool isIn(const Result& result, const Views& views) const;

    // A recording that replays must have every call into the engine, from a restart of the filters on.
    virtual bool isReplayed() const { return false; }

    // Returns the size of the picture if that is settled, and otherwise an empty size.
    virtual Size canvas() const { return {}; }
};

// The options must outlive the subject.
std::unique_ptr<Subject> makeSubject(const RecordingOptions& options);

} // namespace kernelcam
