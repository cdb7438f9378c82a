#pragma once

#include "pipeline/statistics.h"
#include "record/writer.h"

#include <condition_variable>
#include <deque>

namespace kernelcam {

enum class RecordingState : std::uint8_t { Recording, Paused, Finishing, Finished };

struct RecordingStatus {
    RecordingState state = RecordingState::Recording;
    double seconds = 0;
    std::uint64_t bytes = 0;
    std::uint64_t dropped = 0;
    std::string encoder{};
    std::vector<Path> files{}; // Empty until the first frame.
    std::string warning{};
    std::string failure{}; // Why it stopped by itself.
};

// Writes results to files, on a thread of its own behind a bounded queue.
// Threads: any. Destruction finishes the files.
class Recorder final : public ResultSink {
public:
    // `statistics` may be null.
    Recorder(RecordingOptions options, Statistics* statistics, SharedClock clock = realClock());
    ~Recorder() override;

    Views extraViews() const override;
    bool takesLeadIns() const override { return options_.isTake; }
    void consume(const SharedResult& result) override;

    // A take resumes only at a restart of the filters, as it begins only at one.
    void setPaused(bool paused);

    // Asks it to finish what is queued and close the files; wait() is for when it has.
    void stop(bool atEndOfSource = false);
    void wait();

    RecordingStatus status() const;

private:
    struct Item {
        SharedResult result;
        double time;
    };

    Views recordedViews() const;
    bool admits(const Result& result);
    bool makeRoom(std::unique_lock<std::mutex>& lock, const Result& result);
    double timeAt(TimePoint moment) const;
    void beginFinishing(std::string failure = {});

    void work();
    std::optional<Item> nextItem();
    void openWriters(const Result& first);
    void write(const Item& item, bool isRepeat);
    void watchDisk(std::uint64_t bytes, std::uint64_t growth, double seconds);

    const RecordingOptions options_;
    Statistics* statistics_;
    SharedClock clock_;
    std::vector<std::unique_ptr<Writer>> writers_;
    std::uint64_t largestGrowth_ = 0;

    mutable std::mutex mutex_; // Guards the block below.
    std::condition_variable_any changed_;
    RecordingStatus status_;
    Views views_;
    std::deque<Item> queue_;
    std::optional<Item> latest_;
    TimePoint origin_; // When time 0 was, moved on by each pause.
    TimePoint pausedAt_;
    Ending ending_;
    double startUpSeconds_; // Extra room in the queue, until what waited for the encoder is written.
    bool awaitingRestart_;

    std::jthread worker_;
};

} // namespace kernelcam
