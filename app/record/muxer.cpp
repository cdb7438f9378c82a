#include "record/muxer.h"

#include "common/log.h"
#include "core/text.h"
#include "record/output_names.h"
#include "take/take_entry.h"

#include <fmt/format.h>

#include <cmath>

namespace kernelcam {
namespace {

// With the held packet and the recorder's queue, a killed program loses under a second.
constexpr double secureEverySeconds = 0.3;

} // namespace

Muxer::Muxer(const WriterStart& start, const AVCodecContext& encoder)
    : isMp4_(outputFormatOf(start.options.path) == OutputFormat::Mp4),
      file_(start.options.path, isMp4_ ? "mp4" : "matroska", start.options.ifExists),
      encoderTimeBase_(encoder.time_base), sourceStartTime_(start.first.frame.source->startTime)
{
    const std::unique_ptr<AVCodecParameters, void (*)(AVCodecParameters*)> parameters(
        avcodec_parameters_alloc(), [](AVCodecParameters* owned) { avcodec_parameters_free(&owned); });
    av::check(avcodec_parameters_from_context(parameters.get(), &encoder), "describe the video");
    video_ = &file_.addStream(*parameters, encoder.time_base);
    video_->avg_frame_rate = av_d2q(start.nominalFps(), 100000);
    if (start.options.isTake)
        av_dict_set(&file_.container().metadata, takeVersionTag, std::string(takeVersion).c_str(), 0);
    else if (!start.options.audioFrom.empty())
        addSound(start.options.audioFrom);

    av::Options options;
    if (isMp4_)
        options.set("movflags", "frag_custom+empty_moov+delay_moov+default_base_moof");
    file_.begin(options);
    // MPEG-TS's AAC needs rewrapping. FFmpeg stops doing that for fragments, though a delayed header allows
    // it.
    file_.container().flags |= AVFMT_FLAG_AUTO_BSF;
}

void Muxer::addSound(const Path& from)
{
    AVFormatContext* input = nullptr;
    if (avformat_open_input(&input, ("file:" + from.string()).c_str(), nullptr,
                            av::Options{{"protocol_whitelist", "file"}}.get()) < 0)
        return;
    soundInput_.reset(input);
    avformat_find_stream_info(input, nullptr);
    const int index = av_find_best_stream(input, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (index < 0)
        return;
    soundTrack_ = input->streams[index];
    if (containerHolds(file_.container().oformat->name, *soundTrack_)) {
        sound_ = &file_.addStream(*soundTrack_->codecpar, soundTrack_->time_base);
    } else {
        logWarning(fmt::format(
            "{} cannot hold {} audio, so it will be silent.{}", inQuotes(file_.path().string()),
            avcodec_get_name(soundTrack_->codecpar->codec_id), isMp4_ ? " Write .mkv to keep it." : ""));
    }
}

void Muxer::write(av::Packet packet)
{
    packet->pts = av_rescale_q(packet->pts, encoderTimeBase_, video_->time_base);
    if (held_) {
        packet->pts = std::max(packet->pts, held_->pts + 1);
        writeHeld(packet->pts);
    }
    held_ = std::move(packet);
}

void Muxer::writeHeld(std::int64_t end)
{
    held_->stream_index = video_->index;
    held_->dts = held_->pts;
    held_->duration = end - held_->pts;
    file_.write(*held_);
    held_.reset();

    const double endTime = av_q2d(video_->time_base) * static_cast<double>(end);
    copySoundUpTo(endTime);
    if (endTime - securedTime_ >= secureEverySeconds) {
        file_.secure();
        securedTime_ = endTime;
    }
}

void Muxer::copySoundUpTo(double time)
{
    AVPacket& packet = *soundPacket_;
    while (sound_ != nullptr && (packet.data != nullptr || av_read_frame(soundInput_.get(), &packet) >= 0)) {
        if (packet.stream_index == soundTrack_->index && packet.dts != AV_NOPTS_VALUE) {
            const double tick = av_q2d(soundTrack_->time_base);
            const std::int64_t dts = packet.dts - std::llround(sourceStartTime_ / tick);
            if (tick * static_cast<double>(dts) >= time)
                return;
            packet.pts = packet.dts = dts;
            av_packet_rescale_ts(&packet, soundTrack_->time_base, sound_->time_base);
            packet.stream_index = sound_->index;
            // MP4 can mark a codec's warm-up before time 0; Matroska would delay the picture by it.
            const double earliest = isMp4_ ? -0.1 : 0;
            if (tick * static_cast<double>(dts) >= earliest && packet.dts > lastSoundDts_) {
                lastSoundDts_ = packet.dts;
                writeSound(packet);
            }
        }
        av_packet_unref(&packet);
    }
}

// A damaged packet of sound is no reason to lose the picture. A failing disk fails that too, next.
void Muxer::writeSound(AVPacket& packet)
{
    try {
        file_.write(packet);
    } catch (const Error& error) {
        if (!std::exchange(soundHasGaps_, true))
            logWarning(fmt::format("Some of the audio was left out. {}", error.what()));
    }
}

void Muxer::finish(const Ending& ending)
{
    if (held_)
        writeHeld(
            std::max<std::int64_t>(std::llround(ending.time / av_q2d(video_->time_base)), held_->pts + 1));
    if (ending.ofTheSource)
        copySoundUpTo(std::numeric_limits<double>::infinity());
    file_.secure();
    file_.end();
    if (isMp4_)
        defragmentMp4(file_.path(), ending.time);
}

} // namespace kernelcam
