#pragma once

#include "source/source.h"

#include <deque>
#include <future>

namespace kernelcam {

enum class SourceState : std::uint8_t {
    Opening,
    Playing,
    Waiting, // The source is out of reach, and is being tried again.
    Ended,
    Failed,
};

struct SourceStatus {
    SourceState state = SourceState::Opening;
    SourceInfo info{};
    std::string problem{};       // This is set while the state is Waiting or Failed.
    bool problemIsUsage = false; // The request was wrong, rather than the source.
    std::string notice{};        // This is something worth knowing that did not stop the source.
    int reconnects = 0;
    bool paused = false;
    // The source is paused or over, and has obeyed every command, so no frame is on its way.
    bool hasHalted = false;

    // These describe a live source's history.
    int framesKept = 0;
    int framesBack = 0;
    double secondsKept = 0;
    double secondsBack = 0;

    bool operator==(const SourceStatus&) const = default;

    bool canSeek() const
    {
        return !info.endless && !info.isPipe && info.kind != SourceKind::Still &&
               state != SourceState::Opening;
    }

    bool standsStill() const { return paused || state == SourceState::Ended; }
};

struct CaptureOptions {
    // A watched source is paced by its timestamps. Any other goes as fast as frames are taken.
    SourceUse use{};
    bool loop = false;
    bool waitAtStart = false; // Keep trying a source even if it is unavailable from the start.
    std::size_t historyBytes = 0;
    SharedClock clock = realClock();
    double start = 0; // A file begins with its first frame at or after this time.
};

// These are called on the capture thread, and never after the Capture is destroyed.
struct CaptureListener {
    std::function<bool(Frame, std::stop_token)> deliver; // Returning false ends the capture.
    std::function<void(Loss, std::uint64_t)> lost;
    std::function<void()> halted;
    std::function<void()> statusChanged;
};

// Opens a source on a thread of its own, reads and paces it, and reopens it when it is lost.
// Threads: any. No call waits for the source, not even the destructor. Drivers, name servers and GStreamer
// can block for ever, so the thread is left to end by itself.
class Capture {
public:
    // `predecessor` is given a moment to close its camera first.
    Capture(SourceOpener opener, CaptureOptions options, CaptureListener listener, ImagePool pool,
            std::shared_future<void> predecessor = {});
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture();

    SourceStatus status() const;
    std::shared_future<void> threadEnd() const { return threadEnd_; }

    void setPaused(bool paused);
    void setLoop(bool loop);
    void seek(double seconds);

    // If this is set, a jump in a file also delivers the frame before, at the cost of a second seek.
    void setBringsPrevious(bool brings);
    // Both of these pause too.
    void step(int frames);
    void rewind(
        int framesBack); // Playing then goes on from there, and is live again once the history has run out.

    std::deque<Frame> history() const; // The oldest frame comes first.

    void setControls(const ControlValues& values);

private:
    std::shared_ptr<struct CaptureChannel> channel_;
    std::shared_future<void> threadEnd_;
};

} // namespace kernelcam
