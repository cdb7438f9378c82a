#include "source/video/video_source.h"

#include "source/video/demuxer.h"
#include "source/video/pooled_decoding.h"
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
        : location_(std::move(location)), context_(std::move(context)), demuxer_(std::move(demuxer))
    {
        info_ = demuxer_->describe();
        openDecoder();
    }

    std::optional<Frame> read() override
    {
        const auto start = SteadyClock::now();
        if (pending_.empty() && !decodeNext()) {
            reachEnd();
            return std::nullopt;
        }
        const Decoded next = std::move(pending_.front());
        pending_.pop_front();
        checkFrameSize({next.picture->width, next.picture->height}, demuxer_->quotedName());
        Frame frame{importer_.import(*next.picture, demuxer_->posture(*next.picture), context_.pool),
                    next.time, next.duration};
        frame.decodeMs = info_.endless ? 0 : millisecondsSince(start); // A live one's is mostly waiting.
        info_.mode.size = frame.image.layout.size();
        info_.mode.format = formatName(frame.image.layout.format);
        return frame;
    }

    void seek(double seconds) override
    {
        // Containers land only roughly where they are asked to, so back off until it is early enough.
        double margin = 0;
        while (!jumpTo(std::max(seconds - margin, 0.0), seconds)) {
            if (margin >= seconds || !timestampsAreSound_) {
                reopen();
                break;
            }
            margin = 4 * margin + 1;
        }
        // The frame after the wanted one is what shows that it is the last one not past the time.
        while (!context_.stop.stop_requested() && decodeNext() && pending_.back().time <= seconds + instant)
            pending_.erase(pending_.begin(), pending_.end() - 1);
    }

private:
    void openDecoder()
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
        decodeIntoPool(*decoder_, context_.pool);
        decoder_->thread_count = av::codecThreads();
        if (info_.endless) // Each frame thread would add a frame of delay.
            decoder_->thread_type = FF_THREAD_SLICE;
        av::check(avcodec_open2(decoder_.get(), codec, nullptr), action);
    }

    // Adds a frame to pending_; false at the end.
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
            const int sent = avcodec_send_packet(decoder_.get(), drained ? nullptr : packet_.get());
            if (code != AVERROR(EAGAIN) || (sent < 0 && sent != AVERROR_EOF))
                lastPacketFailed_ = true;
        }
        return false;
    }

    // Gives times that start at 0 and only rise, whatever the file's own do.
    Decoded stamp(av::Picture picture)
    {
        constexpr double longestGap = 10;
        const double tick = av_q2d(demuxer_->video().time_base);
        const double period = 1 / (info_.mode.fps > 0 ? info_.mode.fps : 25);
        const std::int64_t timestamp = picture->best_effort_timestamp;
        const bool stamped = timestamp != AV_NOPTS_VALUE;
        if (!hasFrames_) {
            hasFrames_ = true;
            timestampsAreSound_ = stamped;
            info_.startTime = stamped ? tick * static_cast<double>(timestamp) : 0;
        }

        double time = previous_ ? previous_->second : 0;
        if (std::string_view(demuxer_->container().iformat->name) == "mpjpeg" && info_.endless) {
            time = context_.clock->millisecondsSince(openedAt_) / 1000; // Its timestamps are made up.
        } else if (stamped) {
            const double stated = tick * static_cast<double>(timestamp) - info_.startTime + correction_;
            const bool mayJump = (demuxer_->container().iformat->flags & AVFMT_TS_DISCONT) != 0;
            if (previous_ && (stated <= previous_->first || (mayJump && stated > time + longestGap))) {
                correction_ += time - stated;
                timestampsAreSound_ = false;
            } else {
                time = stated;
            }
        }
        const double duration =
            stamped && ticksOf(*picture) > 0 ? tick * static_cast<double>(ticksOf(*picture)) : period;
        previous_ = {time, time + duration};
        return {std::move(picture), time, duration};
    }

    // Leaves the first frame from there in pending_, and says whether it is no later than `latest`.
    bool jumpTo(double seconds, double latest)
    {
        const double tick = av_q2d(demuxer_->video().time_base);
        if (!timestampsAreSound_ || !demuxer_->seek(std::llround((info_.startTime + seconds) / tick)))
            return false;
        forgetPosition();
        return decodeNext() && pending_.front().picture->best_effort_timestamp != AV_NOPTS_VALUE &&
               pending_.front().time <= std::max(latest, 0.0) + instant;
    }

    void reopen()
    {
        demuxer_ = std::make_unique<Demuxer>(location_, info_.kind == SourceKind::Stream, context_);
        forgetPosition();
    }

    void forgetPosition()
    {
        avcodec_flush_buffers(decoder_.get());
        pending_.clear();
        previous_.reset();
        correction_ = 0;
    }

    void reachEnd()
    {
        if (context_.stop.stop_requested())
            return;
        if (!hasFrames_) {
            throw Error(fmt::format("{} has no picture that can be decoded. Check that it plays elsewhere.",
                                    demuxer_->quotedName()));
        }
        if (previous_)
            info_.duration = previous_->second;
        if ((demuxer_->endedEarly() || lastPacketFailed_) && !std::exchange(saidCutOff_, true)) {
            context_.notify(
                fmt::format("{} is cut off after {:.1f} s: the rest is missing or damaged. Copy or "
                            "download it again.",
                            demuxer_->quotedName(), info_.duration));
        }
    }

    std::string location_;
    SourceContext context_;
    std::unique_ptr<Demuxer> demuxer_;
    av::Codec decoder_;
    av::Packet packet_{av_packet_alloc()};
    PictureImporter importer_;
    std::deque<Decoded> pending_;
    std::optional<std::pair<double, double>> previous_; // When the last decoded frame starts and ends.
    TimePoint openedAt_ = context_.clock->now();
    double correction_ = 0;
    bool hasFrames_ = false;
    bool timestampsAreSound_ = false; // Otherwise seeking counts frames from the start.
    bool lastPacketFailed_ = false;
    bool saidCutOff_ = false;
};

} // namespace

std::unique_ptr<Source> openVideo(const std::string& location, bool isStream, const SourceContext& context)
{
    auto demuxer = std::make_unique<Demuxer>(location, isStream, context);
    if (isTake(*demuxer))
        return openTake(std::move(demuxer), context);
    return std::make_unique<VideoSource>(location, std::move(demuxer), context);
}

} // namespace kernelcam
