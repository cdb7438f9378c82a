#pragma once

#include <optional>
#include <vector>

namespace kernelcam {

// Turns the times that a file states into times that start at 0 and only rise. The picture decides each
// correction, and every other track follows it, so they stay in step where recordings have been joined.
class Timeline {
public:
    // Holds how far one other track has got.
    struct Follower {
        std::size_t part = 0;
        std::optional<double> lastStated{};
        double lastTime = 0;
    };

    // With `mayLeap`, a long gap is taken for a jump too, as it is in a broadcast.
    explicit Timeline(bool mayLeap) : mayLeap_(mayLeap) {}

    // Returns the time of the next picture. `stated` is empty if the picture states none.
    double placePicture(std::optional<double> stated, double duration);

    // Returns the time of another track's next packet, and that track's state afterwards. It returns nothing
    // if that track has jumped, and the picture has not reached that jump yet.
    std::optional<Follower> placeOther(Follower track, double stated) const;

    // After a seek, the next picture's stated time is believed.
    void forgetPosition();

    double origin() const { return origin_.value_or(0); } // Returns the first picture's stated time.
    bool isAsStated() const { return isAsStated_; } // This is true if no time has been missing or corrected.
    std::optional<double> pictureEnd() const { return last_ ? std::optional(last_->end) : std::nullopt; }

private:
    struct Part {
        double from; // This is the time as the file states it.
        double correction;
        bool isJump; // Otherwise one picture merely had the time of the one before.
    };
    struct Span {
        double start;
        double end;
    };

    bool mayLeap_;
    bool isAsStated_ = false;
    std::optional<double> origin_;
    std::vector<Part> parts_{{0, 0, false}};
    std::optional<Span> last_;
};

} // namespace kernelcam
