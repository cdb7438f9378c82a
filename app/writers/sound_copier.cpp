#include "writers/sound_copier.h"

#include "base/text.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr double warmUpSeconds = 0.1; // A codec's first packets come before time 0, and are not heard.

double secondsOf(const AVPacket& packet, AVRational timeBase)
{
    return av_q2d(timeBase) * static_cast<double>(packet.dts);
}

} // namespace

SoundCopier::SoundCopier(const Soundtrack& source, OutputFile& file, bool isMp4, LossReporter lose)
    : file_(file), isMp4_(isMp4), lose_(std::move(lose))
{
    const std::string name = inQuotes(file.path().string());
    for (const std::string& track : source.otherTracks)
        lose_(Loss::Tracks, 1, fmt::format("The source's {} is left out of {}.", track, name));
    for (const Soundtrack::Track& track : source.tracks) {
        tracks_.push_back({track.timeBase});
        if (!containerHolds(file.container().oformat->name, *track.codec, track.timeBase)) {
            lose_(Loss::Tracks, 1,
                  fmt::format("{} cannot hold {} audio, so that track is left out.{}", name,
                              avcodec_get_name(track.codec->codec_id),
                              isMp4 ? " Write .mkv to keep it." : ""));
            continue;
        }
        AVStream& stream = file.addStream(*track.codec, track.timeBase);
        stream.disposition = track.disposition;
        for (const auto& [key, value] : track.labels)
            av_dict_set(&stream.metadata, key.c_str(), value.c_str(), 0);
        tracks_.back().stream = &stream;
    }
}

void SoundCopier::add(const SoundPackets& packets, double sourceTime, double time)
{
    if (std::abs(sourceTime - time - cutSeconds_) > instant) {
        cutSeconds_ = sourceTime - time;
        resumedAt_ = sourceTime;
    }
    for (const av::Packet& packet : packets.packets) {
        if (packet->stream_index >= std::ssize(tracks_))
            continue;
        Track& track = tracks_[packet->stream_index];
        if (track.stream == nullptr || secondsOf(*packet, track.timeBase) < resumedAt_)
            continue;
        AVPacket& copy = *track.waiting.emplace_back(av_packet_clone(packet.get()));
        const std::int64_t ticks = std::llround(cutSeconds_ / av_q2d(track.timeBase));
        for (std::int64_t* stamp : {&copy.pts, &copy.dts})
            *stamp -= *stamp == AV_NOPTS_VALUE ? 0 : ticks;
    }
}

void SoundCopier::writeUpTo(double seconds)
{
    for (Track& track : tracks_) {
        for (; !track.waiting.empty() && secondsOf(*track.waiting.front(), track.timeBase) < seconds;
             track.waiting.pop_front())
            write(track, *track.waiting.front());
    }
}

void SoundCopier::write(Track& track, AVPacket& packet)
{
    // MP4 can mark the warm-up as such. Matroska would delay the picture by it.
    const double start = secondsOf(packet, track.timeBase);
    if (start < 0 && start >= -warmUpSeconds && !isMp4_)
        return;

    av_packet_rescale_ts(&packet, track.timeBase, track.stream->time_base);
    packet.stream_index = track.stream->index;
    const std::string some = "Some sound is left out of " + inQuotes(file_.path().string());
    if (start < -warmUpSeconds || packet.dts < track.lastDts || (isMp4_ && packet.dts == track.lastDts)) {
        lose_(Loss::Sound, 1, some + ", where it comes before the first picture or overlaps other sound.");
        return;
    }
    track.lastDts = packet.dts;

    // A damaged packet of sound is no reason to lose the picture. If the disk is failing, the next picture
    // reports that.
    try {
        file_.write(packet);
    } catch (const Error& error) {
        lose_(Loss::Sound, 1, some + ". " + error.what());
    }
}

} // namespace kernelcam
