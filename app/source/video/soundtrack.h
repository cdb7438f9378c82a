#pragma once

#include "source/video/demuxer.h"
#include "source/video/timeline.h"
#include <map>

namespace kernelcam {

// Describes a source's tracks, apart from the picture that is played.
struct Soundtrack {
    struct Track {
        std::shared_ptr<const AVCodecParameters> codec;
        AVRational timeBase;
        int disposition;
        std::map<std::string, std::string> labels; // These are its language and its title.
    };

    std::vector<Track> tracks;
    // These describe the tracks that are not handed on, such as "track 3 (subtitle)".
    std::vector<std::string> otherTracks;
};

// Each packet's stream index is its place in Soundtrack::tracks, and its time is on the picture's timeline.
struct SoundPackets {
    std::vector<av::Packet> packets;
};

// Takes a file's sound from the demuxer that reads its picture, and hands it on with the frames.
class SoundCollector {
public:
    explicit SoundCollector(const Demuxer& demuxer);

    const std::shared_ptr<const Soundtrack>& soundtrack() const { return soundtrack_; }

    void add(av::Packet packet);
    // Returns all the packets that begin before that time, and whose place is known. It returns null if there
    // are none.
    std::shared_ptr<const SoundPackets> takeUpTo(double seconds, const Timeline& timeline);
    // Drops what is still waiting, and returns the number of its packets.
    std::size_t clear();

private:
    struct Queue {
        int index;
        std::deque<av::Packet> waiting{};
        Timeline::Follower place{};
    };

    std::shared_ptr<const Soundtrack> soundtrack_;
    std::map<int, Queue> queues_; // These are keyed by the demuxer's stream index.
};

} // namespace kernelcam
