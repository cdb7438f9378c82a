#include "writers/muxer.h"

#include "base/text.h"
#include "record/output_names.h"
#include "take/take_entry.h"

#include <fmt/format.h>

#include <cmath>

namespace kernelcam {
namespace {

// Counting this, the held packet and the recorder's queue, a program that is killed loses under a second.
constexpr double secureEverySeconds = 0.3;

} // namespace

Muxer::Muxer(const WriterStart& start, const AVCodecContext& encoder)
    : lose_(start.lose), isMp4_(outputFormatOf(start.options.path) == OutputFormat::Mp4),
      file_(start.options.path, isMp4_ ? "mp4" : "matroska", start.options.ifExists),
      encoderTimeBase_(encoder.time_base)
{
    const std::unique_ptr<AVCodecParameters, av::Free> parameters(avcodec_parameters_alloc());
    av::check(avcodec_parameters_from_context(parameters.get(), &encoder), "describe the video");
    video_ = &file_.addStream(*parameters, encoder.time_base);
    video_->avg_frame_rate = av_d2q(start.nominalFps(), 100000);
    if (start.options.isTake())
        av_dict_set(&file_.container().metadata, takeVersionTag, std::string(takeVersion).c_str(), 0);
    else if (const auto& soundtrack =
                 start.options.voice ? start.options.voice : start.first.frame.source->soundtrack)
        sound_.emplace(*soundtrack, file_, isMp4_, lose_);

    av::Options options;
    if (isMp4_)
        options.set("movflags", "frag_custom+empty_moov+delay_moov+default_base_moof");
    file_.begin(options);
    // MPEG-TS's AAC needs rewrapping. FFmpeg stops doing that for fragments, though a delayed header allows
    // it.
    file_.container().flags |= AVFMT_FLAG_AUTO_BSF;
}

void Muxer::addSound(const SoundPackets& packets, double sourceTime, double time)
{
    if (sound_)
        sound_->add(packets, sourceTime, time);
}

void Muxer::write(av::Packet packet)
{
    packet->pts = av_rescale_q(packet->pts, encoderTimeBase_, video_->time_base);
    if (held_) {
        constexpr double noticeableSeconds = 0.01;
        if (av_q2d(video_->time_base) * static_cast<double>(held_->pts - packet->pts) >= noticeableSeconds) {
            lose_(Loss::Retimed, 1,
                  fmt::format("{} cannot hold more than {:g} frames a second, so it will play too slowly.{}",
                              inQuotes(file_.path().string()), av_q2d(av_inv_q(video_->time_base)),
                              isMp4_ ? "" : " Write .mp4 to keep the times."));
        }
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
    if (sound_)
        sound_->writeUpTo(endTime);
    if (endTime - securedTime_ >= secureEverySeconds) {
        file_.secure();
        securedTime_ = endTime;
    }
}

void Muxer::finish(const Ending& ending)
{
    const auto sayWhereTheFilesAre = [this] { lose_(Loss::CutOff, 0, file_.whereabouts()); };
    try {
        close(ending);
    } catch (const Error&) {
        sayWhereTheFilesAre();
        throw;
    }
    if (ending.hasFailed && !file_.whereabouts().empty()) {
        sayWhereTheFilesAre();
        return;
    }
    file_.finish();
    if (isMp4_)
        file_.defragment(ending.time);
}

void Muxer::close(const Ending& ending)
{
    if (held_)
        writeHeld(
            std::max<std::int64_t>(std::llround(ending.time / av_q2d(video_->time_base)), held_->pts + 1));
    if (sound_ && ending.ofTheSource)
        sound_->writeUpTo(std::numeric_limits<double>::infinity());
    file_.secure();
    file_.end();
}

} // namespace kernelcam
