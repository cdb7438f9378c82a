#pragma once

#include "sound/sound_aligner.h"
#include "source/video/soundtrack.h"

namespace kernelcam {

// Turns a microphone's samples into a track of AAC with no gaps. Times are the recording's. Throws Error.
// Threads: the recorder's alone.
class VoiceTrack {
public:
    VoiceTrack();

    const std::shared_ptr<const Soundtrack>& soundtrack() const { return soundtrack_; }

    void add(std::span<const float> samples, double time) { aligner_.add(samples, time, samples_); }

    // Returns the packets that are ready and begin before this time. If the microphone is missing, they are
    // silent.
    std::shared_ptr<const SoundPackets> takeUpTo(double time);
    std::shared_ptr<const SoundPackets> finish(double time);

private:
    void encodeWholeFrames();
    void send(const AVFrame* frame);

    SoundAligner aligner_;
    av::Codec encoder_;
    std::shared_ptr<const Soundtrack> soundtrack_;
    std::vector<float> samples_;
    std::int64_t encodedCount_ = 0;
    std::deque<av::Packet> packets_;
};

} // namespace kernelcam
