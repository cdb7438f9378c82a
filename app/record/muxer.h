#pragma once

#include "record/output_file.h"
#include "record/writer.h"

namespace kernelcam {

// Times a video track, and any copied sound, into a file that plays whenever the program dies.
class Muxer {
public:
    // Packets' times are in the encoder's time base.
    Muxer(const WriterStart& start, const AVCodecContext& encoder);

    void write(av::Packet packet);
    void finish(const Ending& ending);
    std::uint64_t size() const { return file_.size(); }

private:
    void addSound(const Path& from);
    void writeHeld(std::int64_t end);
    void copySoundUpTo(double time);
    void writeSound(AVPacket& packet);

    bool isMp4_;
    OutputFile file_;
    AVRational encoderTimeBase_;
    AVStream* video_ = nullptr;
    av::Packet held_; // Until the next one tells how long it lasts.
    double securedTime_ = 0;

    av::Input soundInput_;
    const AVStream* soundTrack_ = nullptr;
    AVStream* sound_ = nullptr;
    av::Packet soundPacket_{av_packet_alloc()};
    double sourceStartTime_;
    std::int64_t lastSoundDts_ = AV_NOPTS_VALUE;
    bool soundHasGaps_ = false;
};

} // namespace kernelcam
