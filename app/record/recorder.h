#pragma once

#include "pipeline/statistics.h"
#include "record/cutter.h"
#include "record/disk_guard.h"
#include "record/recording_clock.h"
#include "record/subject.h"
#include "writers/writer_set.h"

#include <condition_variable>
#include <deque>

namespace kernelcam {

class VoiceTrack;

enum class RecordingState : std::uint8_t { Recording, Paused, Finishing, Finished };

struct RecordingStatus {
    RecordingState state = RecordingState::Recording;
    double seconds = 0;
    std::uint64_t bytes = 0;
    std::uint64_t dropped = 0;
    std::string encoder{};
    std::vector<Path> files{}; // This is empty until the first frame.
    std::vector<std::string> warnings{};
    std::string failure{}; // If the recorder stopped by itself, this says why.
};

// Writes results to files, on a thread of its own behind a bounded queue.
// Threads: any. Destruction finishes the files.
class Recorder final : public ResultSink {
public:
    // `statistics` may be null. `onChange` is called on any thread when the status may have changed, and must
    // not call back.
    Recorder(
        RecordingOptions options, Statistics* statistics, SharedClock clock = realClock(),
        std::function<void()> onChange = [] {});
    ~Recorder() override;

    Views extraViews(const Chain& chain) const override;
    std::vector<Rendering> renderings(const Result& upcoming) override;
    bool needsWholeViews() const override;
    bool takesLeadIns() const override { return subject_->isReplayed(); }
    void consume(const SharedResult& shared) override;

    // This is for a recording that has a voice. `start` is when the first sample reached the microphone.
    void hear(std::span<const float> samples, TimePoint start);

    // A take resumes only at a restart of the filters, as it begins only at one.
    void setPaused(bool paused);

    // stop() asks the recorder to write what is queued and close the files. wait() waits until it has.
    enum class Why : std::uint8_t { Asked, EndOfSource, Failure };
    void stop(Why why = Why::Asked);
    void wait();

    RecordingStatus status() const;

private:
    struct Item {
        SharedResult result;
        double time;
    };

    Views recordedViews() const;
    SharedResult ownPartOf(const Result& result) const;
    bool admits(const Result& result);
    bool makeRoom(std::unique_lock<std::mutex>& lock, const Result& result);
    void warn(const std::string& warning);
    void beginFinishing(std::string failure = {});

    void work();
    std::optional<Item> nextItem();
    void handle(const Item& item);
    void passOnHeard();
    void write(const Cutter::Cue& cue);
    void closeFiles(Ending ending);
    LossReporter lossReporter();

    const RecordingOptions options_;
    Statistics* statistics_;
    SharedClock clock_;
    std::function<void()> onChange_;
    WriterSet files_;
    DiskGuard disk_;
    Cutter cutter_;
    SharedResult lastWritten_;
    std::unique_ptr<VoiceTrack> voice_;
    double cutSeconds_ = 0;    // This much of the recording is not in the files that are open.
    double fileSeconds_ = 0;   // The last frame ends at this time in the files that are open.
    double closedSeconds_ = 0; // This is the length of the clips before them.

    mutable std::mutex mutex_; // This guards the block below.
    std::condition_variable_any changed_;
    RecordingStatus status_;
    Views views_;
    const std::unique_ptr<Subject> subject_;
    std::deque<Item> queue_;
    // Each entry has samples, and their time in the recording.
    std::vector<std::pair<std::vector<float>, double>> heard_;
    std::optional<Item> latest_;
    RecordingClock time_;
    Ending ending_;
    // The queue has this much extra room until the frames that waited for the encoder have been written.
    double startUpSeconds_;
    bool awaitingRestart_;

    std::jthread worker_;
};

} // namespace kernelcam
