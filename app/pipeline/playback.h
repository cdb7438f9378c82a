#pragma once

#include "pipeline/capture_channel.h"

#include <set>

namespace kernelcam {

// This class does the work of the capture thread.
class Playback {
public:
    Playback(std::shared_ptr<CaptureChannel> channel, SourceOpener opener, CaptureOptions options,
             ImagePool pool);

    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback();

    // Runs until it is stopped, or the source fails for good.
    void run();

private:
    enum class Phase : std::uint8_t {
        Starting, // No frame has come since the source was opened, or since it was brought back from its end.
        Running,
        Lost, // The source is out of reach, or has been opened again and has not given a frame yet.
        Ended,
    };

    // Holds what is known about the next frame before it is read.
    struct Expected {
        Arrival arrival = Arrival::Onward;
        bool isPending = false; // It is delivered at once, even while paused.
        std::shared_ptr<const Frame> previous{};
        bool lacksPrevious = false;
    };

    void say(const std::string& notice);
    void publishOffer(const SourceInfo& info);
    void open();
    bool advance();
    void obey(const PlaybackCommands& commands);
    void noteHalt();
    void jumpTo(double seconds, Arrival arrival, bool bringsPrevious);
    bool browseHistory(const PlaybackCommands& commands);
    void revisit(int framesBack, bool paused);
    void replay();
    void publishHistory();
    std::optional<Frame> readAt(double seconds);
    bool fetch(bool loop);
    void reachEnd(bool loop);
    void rebaseTime(Frame& frame);
    bool waitUntilDue();
    bool deliver(bool paused);
    bool lose(const Error& error);

    PlaybackCommands takeCommands();
    bool waitForCommand(TimePoint until = TimePoint::max());

    std::shared_ptr<CaptureChannel> channel_;
    SourceOpener opener_;
    CaptureOptions options_;
    SourceContext context_;
    std::unique_ptr<Source> source_;

    struct Delivered {
        double time;
        double end;
        TimePoint at;
        bool lacksPrevious; // It was jumped to, and came without the frame before it.
    };
    Phase phase_ = Phase::Starting;
    Expected expected_{Arrival::Start, true};
    std::optional<Frame> upcoming_; // It has been read, and is not due yet.
    std::optional<Delivered> last_;
    std::optional<TimePoint> origin_;  // This is the moment at which time 0 was due.
    std::optional<double> timeOffset_; // This converts a live source's clock to ours.
    std::shared_ptr<const SourceInfo> published_;
    std::set<std::string> said_; // The channel's mutex guards it, as a live source has a thread of its own.
    History& history_;
    TimePoint revisitedAt_;
    // This is the end of the last frame that was skipped for being before the start.
    std::optional<double> endBeforeStart_;
    std::uint64_t liveFrames_ = 0;
    int framesBack_ = 0;
};

} // namespace kernelcam
