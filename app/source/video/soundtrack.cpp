#include "source/video/soundtrack.h"

#include <cmath>
#include <fmt/format.h>

namespace kernelcam {

SoundCollector::SoundCollector(const Demuxer& demuxer)
{
    Soundtrack found;
    const bool isLive = demuxer.describe().endless;
    for (const AVStream* stream : std::span(demuxer.container().streams, demuxer.container().nb_streams)) {
        const AVMediaType type = stream->codecpar->codec_type;
        if (type == AVMEDIA_TYPE_AUDIO && !isLive) {
            const std::shared_ptr<AVCodecParameters> codec(avcodec_parameters_alloc(), av::Free());
            av::check(avcodec_parameters_copy(codec.get(), stream->codecpar), "copy the sound");
            queues_.emplace(stream->index, Queue{static_cast<int>(found.tracks.size())});
            found.tracks.push_back({codec, stream->time_base, stream->disposition, {}});
            for (const char* key : {"language", "title"}) {
                if (const AVDictionaryEntry* label = av_dict_get(stream->metadata, key, nullptr, 0))
                    found.tracks.back().labels[key] = label->value;
            }
        } else if (stream != &demuxer.video() && (type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_VIDEO ||
                                                  type == AVMEDIA_TYPE_SUBTITLE)) {
            found.otherTracks.push_back(fmt::format("track {} ({}{})", stream->index + 1,
                                                    isLive ? "live " : "", av_get_media_type_string(type)));
        }
    }
    soundtrack_ = std::make_shared<Soundtrack>(std::move(found));
}

void SoundCollector::add(av::Packet packet)
{
    if (const auto queue = queues_.find(packet->stream_index); queue != queues_.end())
        queue->second.waiting.push_back(std::move(packet));
}

std::shared_ptr<const SoundPackets> SoundCollector::takeUpTo(double seconds, const Timeline& timeline)
{
    SoundPackets due;
    for (auto& [stream, queue] : queues_) {
        const double tick = av_q2d(soundtrack_->tracks[queue.index].timeBase);
        for (; !queue.waiting.empty(); queue.waiting.pop_front()) {
            AVPacket& packet = *queue.waiting.front();
            // A packet that states no time follows the one before it.
            const double stated = packet.dts != AV_NOPTS_VALUE
                                      ? tick * static_cast<double>(packet.dts)
                                      : queue.place.lastStated.value_or(timeline.origin()) +
                                            tick * static_cast<double>(packet.duration);
            const std::optional<Timeline::Follower> place = timeline.placeOther(queue.place, stated);
            if (!place || place->lastTime >= seconds)
                break;
            queue.place = *place;
            packet.pts = packet.dts = std::llround(place->lastTime / tick);
            packet.stream_index = queue.index;
            due.packets.push_back(std::move(queue.waiting.front()));
        }
    }
    return due.packets.empty() ? nullptr : std::make_shared<SoundPackets>(std::move(due));
}

std::size_t SoundCollector::clear()
{
    std::size_t dropped = 0;
    for (auto& [stream, queue] : queues_) {
        dropped += queue.waiting.size();
        queue.waiting.clear();
        queue.place = {};
    }
    return dropped;
}

} // namespace kernelcam
