#pragma once

#include "source/video/soundtrack.h"
#include "writers/output_file.h"
#include <deque>
#include <limits>

namespace kernelcam {

// Copies a source's tracks of sound into a file, in step with its picture, and reports whatever cannot be
// copied.
class SoundCopier {
public:
    // Adds a track to the file for each that it can hold, so this comes before the file's header.
    SoundCopier(const Soundtrack& source, OutputFile& file, bool isMp4, LossReporter lose);

    // The packets came with the frame at `sourceTime`, which is at `time` in the file. Those two differ after
    // a cut.
    void add(const SoundPackets& packets, double sourceTime, double time);
    void writeUpTo(double seconds);

private:
    struct Track {
        AVRational timeBase;
        AVStream* stream = nullptr; // This is null if the track is left out.
        std::deque<av::Packet> waiting{};
        std::int64_t lastDts = AV_NOPTS_VALUE;
    };

    void write(Track& track, AVPacket& packet);

    OutputFile& file_;
    bool isMp4_;
    LossReporter lose_;
    std::deque<Track> tracks_;
    double cutSeconds_ = 0; // This much of the source has been left out so far.
    // This is the source's time after the last cut.
    double resumedAt_ = -std::numeric_limits<double>::infinity();
};

} // namespace kernelcam
