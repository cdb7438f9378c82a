#pragma once

#include "pipeline/capture_channel.h"
#include "pipeline/history.h"

namespace kernelcam {

// What the capture thread does.
class Playback {
public:
    Playback(std::shared_ptr<CaptureChannel> channel, SourceOpener opener, CaptureOptions options,
             ImagePool pool);

    // Until it is stopped, or the source fails for good.
    void run();

private:
    void open();
    bool advance();
    void obey(const PlaybackCommands& commands);
    bool browseHistory(const PlaybackCommands& commands);
    void publishHistory();
    std::optional<Frame> readAt(double seconds);
    bool fetch(bool loop);
    void reachEnd(bool loop);
    void rebaseTime(Frame& frame);
    bool waitUntilDue();
    bool deliver();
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
    };
    std::optional<Frame> upcoming_; // Read, and not yet due.
    std::optional<Delivered> last_;
    std::optional<TimePoint> origin_;  // When time 0 was due.
    std::optional<double> timeOffset_; // From a live source's clock to ours.
    std::optional<double> newestTime_; // Since the last jump; frames up to it are repeats.
    std::shared_ptr<const SourceInfo> published_;
    History history_;
    int framesBack_ = 0;
    std::shared_ptr<const Frame> beforeUpcoming_;
    bool announced_ = false; // That it is playing.
    bool wanted_ = false;    // One frame is, even while paused.
    bool ended_ = false;
    bool lost_ = false;
    int corruptInARow_ = 0;
};

} // namespace kernelcam
