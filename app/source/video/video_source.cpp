#include "source/video/video_source.h"

#include "common/log.h"
#include "source/live/jpeg_stream.h"
#include "source/live/live_source.h"
#include "source/video/damage_watch.h"
#include "source/video/deinterlacer.h"
#include "source/video/gpu_decoder.h"
#include "source/video/pooled_decoding.h"
#include "source/video/soundtrack.h"
#include "source/video/take_source.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>

namespace kernelcam {
namespace {

struct Decoded {
    av::Picture picture;
    double time;
    double duration;
    double gap; // This is the time since the end of the frame before.
    bool isConcealed;
    std::uint64_t number;
};

std::int64_t ticksOf(const AVFrame& picture)
{
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return picture.duration;
#else
    return picture.pkt_duration;
#endif
}

class VideoSource final : public Source {
public:
    VideoSource(std::string location, std::unique_ptr<Demuxer> demuxer, SourceContext context)
        : location_(std::move(location)), context_(std::move(context)), demuxer_(std::move(demuxer)),
          timeline_((demuxer_->container().iformat->flags & AVFMT_TS_DISCONT) != 0),
          damage_(demuxer_->quotedName(), context_.lose)
    {
        info_ = demuxer_->describe();
        if (context_.use.keepsSound) {
            info_.soundtrack = sound_.emplace(*demuxer_).soundtrack();
            collectSound();
        }
        if (const int count = skipToKeyFrame(); count > 0) {
            context_.notify(fmt::format("{} begins between two key frames, so its first {} frames, which are "
                                        "not whole pictures, were skipped.",
                                        demuxer_->quotedName(), count));
        }
        if (!context_.use.gpu || info_.endless || !startsOnGpu(*context_.use.gpu))
            openDecoder(std::nullopt);
        if (const std::optional<double> rate = demuxer_->captureRate();
            rate && !context_.use.reading.timeScale) {
            timeScale_ = info_.mode.fps / *rate;
            context_.notify(fmt::format("{} was filmed at {:g} fps, and plays at {:.4g}. Tables have real "
                                        "seconds, and --time-scale 1 keeps the file's.",
                                        demuxer_->quotedName(), *rate, info_.mode.fps));
        }
    }

    std::optional<Frame> read() override
    {
        const auto start = SteadyClock::now();
        if (pending_.empty() && !decodeNext()) {
            reachEnd();
            return std::nullopt;
        }
        Decoded next = std::move(pending_.front());
        pending_.pop_front();
        checkFrameSize({next.picture->width, next.picture->height}, demuxer_->quotedName());
        Frame frame = frameOf(std::move(next.picture));
        frame.number = next.number;
        frame.time = next.time;
        frame.duration = next.duration;
        frame.timeScale = timeScale_;
        if (sound_)
            frame.sound = sound_->takeUpTo(demuxer_->isAtEnd() ? std::numeric_limits<double>::infinity()
                                                               : next.time + next.duration,
                                           timeline_);
        damage_.noteFrame(next.time, next.gap, period(), next.isConcealed);
        // For a live stream, this time would be mostly waiting.
        frame.decodeMs = info_.endless ? 0 : millisecondsSince(start);
        info_.mode.size = frame.image.layout.size();
        info_.mode.format =
            formatName(frame.image.isOnDevice ? PixelFormat::I420 : frame.image.layout.format);
        return frame;
    }

    void seek(double seconds) override
    {
        hasSought_ = true;
        // Containers land only roughly where they are asked to, so back off until it is early enough.
        double margin = 0;
        while (!jumpTo(std::max(seconds - margin, 0.0), seconds)) {
            if (margin >= seconds || !timeline_.isAsStated()) { // Then frames are counted from the start.
                reopen();
                break;
            }
            margin = 4 * margin + 1;
        }
        if (!pending_.empty())
            renumberFrom(pending_.front());
        // The frame after the wanted one is what shows that it is the last one not past the time.
        while (!context_.stop.stop_requested() && decodeNext() && pending_.back().time <= seconds + instant)
            pending_.erase(pending_.begin(), pending_.end() - 1);
    }

private:
    double period() const { return 1 / (info_.mode.fps > 0 ? info_.mode.fps : 25); }

    void collectSound()
    {
        if (sound_ && !info_.soundtrack->tracks.empty())
            demuxer_->passOtherPacketsTo(
                [&sound = *sound_](av::Packet packet) { sound.add(std::move(packet)); });
    }

    // Returns how many frames it has passed over. Video that is refreshed bit by bit has no key frames, and
    // starts at once.
    int skipToKeyFrame()
    {
        constexpr int longestWait = 600;
        int count = 0;
        const auto isKey = [&count](const AVPacket& packet) {
            const bool is = (packet.flags & AV_PKT_FLAG_KEY) != 0;
            count += is ? 0 : 1;
            return is;
        };
        if (!demuxer_->anyAhead(longestWait, isKey))
            return 0;
        for (int skipped = 0; skipped < count; ++skipped)
            demuxer_->read(*packet_);
        return count;
    }

    Frame frameOf(av::Picture picture)
    {
        if (picture->colorspace == AVCOL_SPC_UNSPECIFIED &&
            demuxer_->video().codecpar->codec_id != AV_CODEC_ID_MJPEG)
            picture->colorspace = av::usualMatrixFor({picture->width, picture->height});
        const Orientation orientation = demuxer_->orientation(*picture);
        if (picture->format == AV_PIX_FMT_CUDA) {
            if (const std::optional<Image> image =
                    orientation.isPlain() ? gpuDecoder_->imageOf(*picture) : std::nullopt)
                return {*image};
            picture = GpuDecoder::download(*picture);
        }
        if (context_.use.reading.deinterlacing == Deinterlacing::Auto)
            picture = deinterlaced(std::move(picture));
        return importer_.import(*picture, orientation, context_.pool);
    }

    // Only decoding a frame tells whether the card takes this video.
    bool startsOnGpu(int gpu)
    {
        openDecoder(gpu);
        const auto decodes = [this](const AVPacket& packet) {
            const av::Picture picture(av_frame_alloc());
            return avcodec_send_packet(decoder_.get(), &packet) >= 0 &&
                   avcodec_send_packet(decoder_.get(), nullptr) >= 0 &&
                   avcodec_receive_frame(decoder_.get(), picture.get()) >= 0 &&
                   picture->format == AV_PIX_FMT_CUDA;
        };
        const bool works = gpuDecoder_ && demuxer_->anyAhead(1, decodes);
        avcodec_flush_buffers(decoder_.get());
        decoderPool_.count = 0;
        logInfo(works ? "Decoding on the GPU."
                      : "Decoding on the CPU, because the GPU cannot decode this video.");
        return works;
    }

    void openDecoder(std::optional<int> gpu)
    {
        const AVStream& video = demuxer_->video();
        const AVCodec* codec = avcodec_find_decoder(video.codecpar->codec_id);
        if (codec == nullptr) {
            throw Error(
                fmt::format("{} is coded as {}, which this FFmpeg cannot decode. Convert it to H.264.",
                            demuxer_->quotedName(), avcodec_get_name(video.codecpar->codec_id)));
        }
        decoder_.reset(avcodec_alloc_context3(codec));
        const std::string action = "decode " + demuxer_->quotedName();
        av::check(avcodec_parameters_to_context(decoder_.get(), video.codecpar), action);
        decoder_->pkt_timebase = video.time_base;
        decoderPool_.pool = context_.pool;
        decodeIntoPool(*decoder_, decoderPool_);
        gpuDecoder_ = gpu ? GpuDecoder::attachTo(*decoder_, *gpu) : nullptr;
        // A few threads keep the card busy while a frame is fetched. Each takes one of its few surfaces.
        decoder_->thread_count = gpu ? 4 : av::codecThreads();
        if (info_.endless) // Each frame thread would add a frame of delay.
            decoder_->thread_type = FF_THREAD_SLICE;
        av::check(avcodec_open2(decoder_.get(), codec, nullptr), action);
    }

    // Adds a frame to pending_, and returns false at the end.
    bool decodeNext()
    {
        av::Picture picture(av_frame_alloc());
        bool drained = false;
        while (!context_.stop.stop_requested()) {
            const int code = avcodec_receive_frame(decoder_.get(), picture.get());
            if (code >= 0) {
                lastPacketFailed_ = lastPacketFailed_ && drained;
                pending_.push_back(stamp(std::move(picture)));
                return true;
            }
            if (code == AVERROR_EOF || (drained && code == AVERROR(EAGAIN)))
                break;
            drained = !demuxer_->read(*packet_);
            if (demuxer_->hasSkippedData() || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0)
                damage_.suspect();
            const int sent = avcodec_send_packet(decoder_.get(), drained ? nullptr : packet_.get());
            if (code != AVERROR(EAGAIN) || (sent < 0 && sent != AVERROR_EOF))
                lastPacketFailed_ = anyPacketFailed_ = true;
        }
        return false;
    }

    Decoded stamp(av::Picture picture)
    {
        const double tick = av_q2d(demuxer_->video().time_base);
        const bool isStamped = picture->best_effort_timestamp != AV_NOPTS_VALUE;
        const bool knowsDuration = isStamped && ticksOf(*picture) > 0 && !demuxer_->rateIsMeasured();
        const double duration = knowsDuration ? tick * static_cast<double>(ticksOf(*picture)) : period();
        const std::optional<double> lastEnd = timeline_.pictureEnd();
        double time = timeline_.placePicture(
            isStamped ? std::optional(tick * static_cast<double>(picture->best_effort_timestamp))
                      : std::nullopt,
            duration);

        // A container may round its times to whole milliseconds, which at a high rate would make every speed
        // wrong.
        if (const double exact = std::round(time / period()) * period();
            std::abs(exact - time) < 0.75 * tick && tick < period() / 2 && tick >= 1e-4)
            time = exact;

        // A decoder also complains when it starts in the middle of an undamaged video, as after a seek or on
        // a live stream.
        const bool hadTrouble = std::exchange(anyPacketFailed_, false);
        const bool hasComplained = decoderPool_.count.exchange(0) > 0;
        const bool beganMidway = hasSought_ || (info_.endless && !hasFrames_);
        const bool isConcealed =
            picture->decode_error_flags != 0 || ((hadTrouble || hasComplained) && !beganMidway);
        hasFrames_ = true;
        return {std::move(picture), time,         duration, time - lastEnd.value_or(time),
                isConcealed,        nextNumber_++};
    }

    // Leaves the first frame from there in pending_, and says whether it is no later than `latest`.
    bool jumpTo(double seconds, double latest)
    {
        const double tick = av_q2d(demuxer_->video().time_base);
        if (!timeline_.isAsStated() || !demuxer_->seek(std::llround((timeline_.origin() + seconds) / tick)))
            return false;
        forgetPosition();
        return decodeNext() && pending_.front().picture->best_effort_timestamp != AV_NOPTS_VALUE &&
               pending_.front().time <= std::max(latest, 0.0) + instant;
    }

    // Counting the packets before a frame reads that much of the file, but decodes none of it.
    void renumberFrom(Decoded& first)
    {
        first.number = std::llround(std::max(first.time, 0.0) / period());
        if (context_.use.needsExactNumbers) {
            const std::int64_t stamp = first.picture->best_effort_timestamp;
            Demuxer counter(location_, info_.kind == SourceKind::Stream, context_);
            first.number = 0;
            bool hasBegun = false;
            for (const av::Packet packet(av_packet_alloc()); counter.read(*packet) && packet->dts <= stamp;) {
                if (packet->pts == AV_NOPTS_VALUE) { // Then only decoding tells the order.
                    reopen();
                    return;
                }
                hasBegun = hasBegun || (packet->flags & AV_PKT_FLAG_KEY) != 0;
                first.number +=
                    hasBegun && packet->pts < stamp && (packet->flags & AV_PKT_FLAG_DISCARD) == 0 ? 1 : 0;
            }
        }
        nextNumber_ = first.number + 1;
    }

    void reopen()
    {
        nextNumber_ = 0;
        demuxer_ = std::make_unique<Demuxer>(location_, info_.kind == SourceKind::Stream, context_);
        collectSound();
        skipToKeyFrame();
        forgetPosition();
    }

    void forgetPosition()
    {
        avcodec_flush_buffers(decoder_.get());
        pending_.clear();
        timeline_.forgetPosition();
        if (sound_)
            sound_->clear();
    }

    void reachEnd()
    {
        if (context_.stop.stop_requested())
            return;
        if (!hasFrames_) {
            throw Error(fmt::format("{} has no picture that can be decoded. Check that it plays elsewhere.",
                                    demuxer_->quotedName()));
        }
        // Packets that could not be decoded are missing too, although the container has them.
        const double end = timeline_.pictureEnd().value_or(info_.duration);
        const double missing = std::max(demuxer_->secondsMissing(), info_.duration - end);
        info_.duration = end;
        damage_.noteEnd(end, missing, period(), demuxer_->endedEarly() || lastPacketFailed_,
                        !hasSought_ && (demuxer_->hasSkippedData() || anyPacketFailed_));
        if (const std::size_t left = sound_ ? sound_->clear() : 0; left > 0)
            context_.lose(Loss::Sound, left,
                          "The last of the sound of " + demuxer_->quotedName() +
                              " is left out, because its times do not fit the picture's.");
    }

    std::string location_;
    SourceContext context_;
    std::unique_ptr<Demuxer> demuxer_;
    Timeline timeline_;
    DamageWatch damage_;
    std::optional<SoundCollector> sound_;
    DecoderPool decoderPool_;
    std::unique_ptr<GpuDecoder> gpuDecoder_;
    av::Codec decoder_;
    av::Packet packet_{av_packet_alloc()};
    PictureImporter importer_;
    std::deque<Decoded> pending_;
    std::uint64_t nextNumber_ = 0;
    double timeScale_ = 1;
    bool hasFrames_ = false;
    bool hasSought_ = false;
    bool lastPacketFailed_ = false;
    bool anyPacketFailed_ = false; // This counts from the last frame.
};

} // namespace

std::unique_ptr<Source> openVideo(const std::string& location, bool isStream, const SourceContext& context)
{
    auto connection = std::make_unique<Connection>(location, isStream, context);
    if (carriesJpegs(*connection, context.use))
        return keptLive(openJpegStream(location, std::move(connection), context), context);

    auto demuxer = std::make_unique<Demuxer>(std::move(connection));
    if (isTake(*demuxer))
        return openTake(std::move(demuxer), context);
    if (hasTakesTag(*demuxer))
        context.notify(demuxer->quotedName() + " was a take, but has lost its settings, as when it is "
                                               "re-encoded. It plays as an ordinary video.");
    return keptLive(std::make_unique<VideoSource>(location, std::move(demuxer), context), context);
}

} // namespace kernelcam
