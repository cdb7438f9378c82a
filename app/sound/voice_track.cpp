#include "sound/voice_track.h"

namespace kernelcam {

VoiceTrack::VoiceTrack() : encoder_(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_AAC)))
{
    av_channel_layout_default(&encoder_->ch_layout, 1);
    encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    encoder_->sample_rate = voiceRate;
    encoder_->time_base = {1, voiceRate};
    encoder_->bit_rate = 128000;
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av::check(avcodec_open2(encoder_.get(), nullptr, av::Options{{"aac_coder", "fast"}}.get()),
              "open the encoder for sound");
    const std::shared_ptr<AVCodecParameters> codec(avcodec_parameters_alloc(), av::Free());
    av::check(avcodec_parameters_from_context(codec.get(), encoder_.get()), "describe the sound");
    soundtrack_ = std::make_shared<Soundtrack>(
        Soundtrack{{{codec, encoder_->time_base, AV_DISPOSITION_DEFAULT, {}}}, {}});
}

std::shared_ptr<const SoundPackets> VoiceTrack::takeUpTo(double time)
{
    // Sound that is this late is not waited for. An MP4 must have some of each track before its first
    // fragment.
    const double patience = encodedCount_ == 0 ? 0.2 : 0.7;
    aligner_.padTo(time - patience, samples_);
    encodeWholeFrames();
    auto taken = std::make_shared<SoundPackets>();
    for (; !packets_.empty() && static_cast<double>(packets_.front()->pts) < time * voiceRate;
         packets_.pop_front())
        taken->packets.push_back(std::move(packets_.front()));
    return taken;
}

std::shared_ptr<const SoundPackets> VoiceTrack::finish(double time)
{
    aligner_.padTo(time + 1.0 * encoder_->frame_size / voiceRate, samples_);
    encodeWholeFrames();
    send(nullptr);
    return takeUpTo(time);
}

void VoiceTrack::encodeWholeFrames()
{
    auto next = samples_.begin();
    for (const int count = encoder_->frame_size; samples_.end() - next >= count; next += count) {
        const av::Picture frame(av_frame_alloc());
        av_channel_layout_default(&frame->ch_layout, 1);
        frame->format = AV_SAMPLE_FMT_FLTP;
        frame->sample_rate = voiceRate;
        frame->nb_samples = count;
        frame->pts = std::exchange(encodedCount_, encodedCount_ + count);
        av::check(av_frame_get_buffer(frame.get(), 0), "encode the sound");
        std::copy_n(next, count, reinterpret_cast<float*>(frame->data[0]));
        send(frame.get());
    }
    samples_.erase(samples_.begin(), next);
}

void VoiceTrack::send(const AVFrame* frame)
{
    av::check(avcodec_send_frame(encoder_.get(), frame), "encode the sound");
    for (av::Packet packet(av_packet_alloc()); avcodec_receive_packet(encoder_.get(), packet.get()) >= 0;
         packet = av::Packet(av_packet_alloc()))
        packets_.push_back(std::move(packet));
}

} // namespace kernelcam
