#pragma once

#include "record/output_file.h"
#include "source/video/soundtrack.h"
#include <deque>

namespace kernelcam {

// Copies a source's tracks of sound into a file, in step with its picture, and reports whatever cannot be
// copied.
class SoundCopier {
public:
    // Adds a track to the file for each that it can hold, so this comes before the file's header.
    SoundCopier(const Soundtrack& source, OutputFile& file, bool isMp4, LossReporter lose);

    void add(const SoundPackets& packets);
    void writeUpTo(double seconds);

private:
    struct Track {
        AVRational timeBase;
        AVStream* stream = nullptr; // Null if it is left out.
        std::deque<av::Packet> waiting{};
        std::int64_t lastDts = AV_NOPTS_VALUE;
    };

    void write(Track& track, AVPacket& packet);

    OutputFile& file_;
    bool isMp4_;
    LossReporter lose_;
    std::deque<Track> tracks_;
};

} // namespace kernelcam
