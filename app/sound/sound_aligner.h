#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

struct SwrContext;

namespace kernelcam {

inline constexpr int voiceRate = 48000; // This is in samples a second. There is one channel.

// Keeps a microphone's samples in step with a recording's clock. A sound card's own clock drifts, by as much
// as a second in an hour, so the sound is stretched a little. A gap is filled with silence, and an overlap is
// left out.
class SoundAligner {
public:
    explicit SoundAligner(int rate = voiceRate);

    // Both append to `track`. Times are in seconds from its first sample.
    void add(std::span<const float> samples, double time, std::vector<float>& track);
    void padTo(double time, std::vector<float>& track);

private:
    int rate_;
    std::shared_ptr<SwrContext> resampler_;
    std::int64_t position_ = 0; // This many samples have been given so far.
};

// The times at which sound arrives are uneven. This gives each piece the time that its neighbours agree on.
class SoundClock {
public:
    explicit SoundClock(int rate = voiceRate) : rate_(rate) {}

    double steadied(double measuredStart, std::size_t sampleCount);

private:
    int rate_;
    std::uint64_t count_ = 0;
    // Each entry is the time of the very first sample, as worked out from one of the recent pieces.
    std::deque<double> origins_;
};

} // namespace kernelcam
