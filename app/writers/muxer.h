#pragma once

#include "writers/sound_copier.h"
#include "writers/writer.h"

namespace kernelcam {

// Writes a video track, and any copied sound, into a file that still plays if the program dies at any moment.
class Muxer {
public:
    // Packets' times are in the encoder's time base.
    Muxer(const WriterStart& start, const AVCodecContext& encoder);

    void write(av::Packet packet);
    void addSound(const SoundPackets& packets, double sourceTime, double time); // See SoundCopier::add().
    void finish(const Ending& ending);
    std::uint64_t size() const { return file_.size(); }

private:
    void writeHeld(std::int64_t end);
    void close(const Ending& ending);

    LossReporter lose_;
    bool isMp4_;
    OutputFile file_;
    AVRational encoderTimeBase_;
    AVStream* video_ = nullptr;
    av::Packet held_; // This packet waits until the next one tells how long it lasts.
    double securedTime_ = 0;

    std::optional<SoundCopier> sound_;
};

} // namespace kernelcam
