#pragma once

#include "base/error.h"
#include "common/losses.h"
#include "core/image.h"
#include "core/timings.h"
#include "source/camera/camera_control.h"
#include "source/mode.h"
#include "take/recorded_call.h"

#include <filesystem>
#include <functional>
#include <stop_token>
#include <utility>

namespace cv {
class Mat;
}

namespace kernelcam {

struct Soundtrack;
struct SoundPackets;

enum class SourceKind : std::uint8_t { Camera, Video, Still, Stills, Stream, Gstreamer, Scene };

struct SourceInfo {
    SourceKind kind = SourceKind::Scene;
    std::string name{};  // This is as a user would type it, without any password.
    std::string title{}; // This is a short name, for the window.
    Mode mode{};         // This is the mode that was granted.
    bool endless = false;
    bool pacesItself = false; // Frames come when they are due, so they are never held back.
    bool hasOwnTimes = true; // If a live source has no times of its own, each frame is stamped as it arrives.
    bool isTake = false;
    bool isPipe = false; // It can be read only once, from its start.
    double duration = 0; // This is in seconds, or 0 if it is unknown.
    // This is set only if the source was asked to keep its sound.
    std::shared_ptr<const Soundtrack> soundtrack{};

    std::string cameraId{};
    // These are the camera's id, and then any others that it may be remembered under.
    std::vector<std::string> cameraIds{};
    std::vector<Mode> modes{};
    std::vector<CameraControl> controls{};

    bool operator==(const SourceInfo&) const = default;
};

// Holds a built-in scene's right answer for one view.
struct Truth {
    const View* view;
    std::function<std::optional<Reading>(const ImageView& answer, double previousTime)> judge;
};

// Says how playback came to a frame. ContinuityTracker decides the frame's Continuity from this.
enum class Arrival : std::uint8_t {
    Start,     // It is the first of a source, or of another round of a loop.
    Onward,    // It is the next one.
    Sought,    // The user has jumped to it in a file.
    Revisited, // The user has stepped back to it, or rewound a live source.
};

struct Frame {
    Image image{}; // A camera's JPEG is still compressed. The pipeline decodes it, unless it drops the frame.
    double time = 0;     // This is in seconds, on the source's own clock.
    double duration = 0; // This is the time until the next frame is due.
    double decodeMs = 0;
    double timeScale = 1; // A second of the source's clock is this many real seconds, as in slow motion.
    std::shared_ptr<const RecordedCall> recorded{}; // Only a take's frames have this.
    std::shared_ptr<const Truth> truth{};
    // These are the frame's own values, if they have more than 8 bits: see depth.h.
    std::shared_ptr<const cv::Mat> deep{};
    // This is all the sound up to this frame's end that has not come with an earlier frame.
    std::shared_ptr<const SoundPackets> sound{};

    // This counts from a file's first frame. The capture thread numbers the frames of a live source.
    std::uint64_t number = 0;
    std::shared_ptr<const std::filesystem::path> file{}; // Only a still has this.

    // The capture thread fills these in.
    std::shared_ptr<const SourceInfo> source{};
    TimePoint arrivedAt{};
    Arrival arrival = Arrival::Onward;
    bool whilePaused = false; // No other frame is about to follow it.
    // If playback jumped to this frame, this is the one before it, if that is known.
    std::shared_ptr<const Frame> previous{};

    // For a compressed frame, this is called with the damage that decoding has found. The text is empty if
    // there was none.
    std::function<void(const std::string&)> onDecoded{};

    double realTime() const { return time * timeScale; }
};

// The source is out of reach for now, and opening it again may work.
class SourceUnavailable : public Error {
public:
    using Error::Error;
};

// The source is there, and another program has yet to start it. Even a script waits for this, as for a pipe.
class SourceNotStarted : public SourceUnavailable {
public:
    using SourceUnavailable::SourceUnavailable;
};

// One frame is damaged, and the next may be fine.
class CorruptFrame : public Error {
public:
    using Error::Error;
};

enum class Deinterlacing : std::uint8_t { Auto, Off };

// Holds what the user has said about how files are to be read.
struct FileReading {
    Deinterlacing deinterlacing = Deinterlacing::Auto;
    std::optional<double> timeScale{};
};

// Says what a source's frames are wanted for.
struct SourceUse {
    bool isWatched = false; // They go to a screen as they come, so only the newest matters.
    bool hasLimit = false;  // The run ends after some time or some number of them.
    bool keepsSound = false;
    bool needsExactNumbers = false; // After a seek, the frames before it are counted rather than estimated.
    FileReading reading{};
    std::optional<int> gpu{}; // Frames may be decoded on this GPU, and left in its memory.
};

// A source may use these things for as long as it lives.
struct SourceContext {
    ImagePool pool{};
    // Once a stop is requested, calls should return or throw soon. Their results are ignored.
    std::stop_token stop{};
    std::function<void(const std::string&)> notify = [](const std::string&) {};
    SharedClock clock = realClock();
    LossReporter lose = [](Loss, std::uint64_t, const std::string&) {};
    SourceUse use{};
    // A camera tells its modes before it starts, so that another can be chosen if it does not.
    std::function<void(const SourceInfo&)> offer = [](const SourceInfo&) {};
};

// Threads: the capture thread alone.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    const SourceInfo& info() const { return info_; }

    // Waits for the next frame, and returns nothing at the end.
    virtual std::optional<Frame> read() = 0;

    // This is for sources that have an end. The next read gives the last frame at or before this time.
    virtual void seek(double /*seconds*/) {}

    virtual void setControls(const ControlValues& /*values*/) {}

protected:
    SourceInfo info_;
};

// An opener is called again after SourceUnavailable, and then finds the same source as the first time.
using SourceOpener = std::function<std::unique_ptr<Source>(const SourceContext&)>;

// This is less than the time between any two frames, and more than the rounding error of such a time.
inline constexpr double instant = 1e-5;

} // namespace kernelcam
