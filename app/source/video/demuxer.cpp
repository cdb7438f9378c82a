#include "source/video/demuxer.h"

#include "common/files.h"
#include "common/secrets.h"
#include "core/text.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace kernelcam {
namespace {

constexpr std::chrono::seconds streamPatience{5};

// FFmpeg would play a text file as a film of a terminal, and an album's cover as a film of one frame.
bool isFootage(const AVStream& stream)
{
    const AVCodecID codec = stream.codecpar->codec_id;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 && codec != AV_CODEC_ID_ANSI &&
           codec != AV_CODEC_ID_BINTEXT && codec != AV_CODEC_ID_XBIN && codec != AV_CODEC_ID_IDF;
}

const std::uint8_t* displayMatrixOf(const AVStream& stream)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData* data = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return data != nullptr ? data->data : nullptr;
#else
    return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
}

// The file is a header and a segment, and each states its length after four bytes.
bool isWholeMatroska(AVIOContext& file)
{
    const std::int64_t position = avio_tell(&file);
    const std::int64_t size = avio_size(&file);
    std::int64_t end = 0;
    for (int element = 0; element < 2 && end <= size; ++element) {
        avio_seek(&file, end + 4, SEEK_SET);
        const auto first = static_cast<std::uint8_t>(avio_r8(&file));
        const int moreBytes = std::min(std::countl_zero(first), 7);
        std::int64_t length = first & 0x7F >> moreBytes;
        for (int i = 0; i < moreBytes; ++i)
            length = length << 8 | avio_r8(&file);
        end = avio_tell(&file) + length;
    }
    avio_seek(&file, position, SEEK_SET);
    return end <= size;
}

} // namespace

Demuxer::Demuxer(const std::string& location, bool isStream, const SourceContext& context)
    : safeLocation_(withoutSecrets(location)), isStream_(isStream), stop_(context.stop), clock_(context.clock)
{
    name_ = inQuotes(safeLocation_);
    // A local playlist must not reach the network, nor a remote one the disk.
    av::Options options{{"protocol_whitelist",
                         isStream ? "http,https,httpproxy,tcp,tls,udp,rtp,rtmp,rtmps,srt,crypto" : "file"}};
    std::string url = "file:" + location;
    if (isStream) {
        const std::size_t schemeLength = location.find(':');
        url = lowerCase(location.substr(0, schemeLength)) + location.substr(schemeLength);
        options.set("rtsp_flags", "prefer_tcp");
        options.set("analyzeduration", "1000000");
    } else if (std::error_code ignored; !std::filesystem::is_fifo(location, ignored)) {
        checkReadable(location);
    }

    AVFormatContext* input = avformat_alloc_context();
    input->interrupt_callback = {shouldGiveUp, this};
    allowTime();
    if (const int code = avformat_open_input(&input, url.c_str(), nullptr, options.get()); code < 0)
        fail(code);
    input_.reset(input);
    findVideo();
    live_ = isStream && input->duration <= 0 &&
            (input->pb == nullptr || avio_size(input->pb) <= 0 ||
             std::string_view(input->iformat->name) == "hls");
}

void Demuxer::findVideo()
{
    // Probing decodes frames. So what the container admits to is refused first, and a decoder may
    // read the size of a larger frame, but not its pixels.
    checkSizes();
    std::vector<AVDictionary*> limits(input_->nb_streams);
    for (AVDictionary*& limit : limits)
        av_dict_set_int(&limit, "max_pixels", std::int64_t{maxFrameSide} * maxFrameSide, 0);
    allowTime();
    const int code = avformat_find_stream_info(input_.get(), limits.data());
    for (AVDictionary*& limit : limits)
        av_dict_free(&limit);
    checkSizes();

    bool hasSound = false;
    for (AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
        hasSound = hasSound || stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if (isFootage(*stream) && (video_ == nullptr || stream->codecpar->width > video_->codecpar->width))
            video_ = stream;
    }
    if (video_ == nullptr && hasSound)
        throw Error(fmt::format("{} has only audio, and no video. Choose a video or an image.", name_));
    if (video_ == nullptr)
        fail(code < 0 ? code : AVERROR_INVALIDDATA);
}

void Demuxer::checkSizes() const
{
    for (const AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
        if (isFootage(*stream) && stream->codecpar->width > 0 && stream->codecpar->height > 0)
            checkFrameSize({stream->codecpar->width, stream->codecpar->height}, name_);
    }
}

int Demuxer::shouldGiveUp(void* self)
{
    const auto& demuxer = *static_cast<const Demuxer*>(self);
    return demuxer.stop_.stop_requested() || demuxer.clock_->now() > demuxer.deadline_ ? 1 : 0;
}

void Demuxer::allowTime()
{
    // A live playlist is silent for as long as one of its segments lasts.
    const bool segmented = input_ && std::string_view(input_->iformat->name) == "hls";
    if (isStream_)
        deadline_ = clock_->now() + streamPatience * (segmented ? 6 : 1);
}

void Demuxer::fail(int code) const
{
    if (!isStream_) {
        throw Error(
            fmt::format("{} is not a video or an image that can be read ({}). Check that it plays elsewhere.",
                        name_, av::errorText(code)));
    }
    if (code == AVERROR_HTTP_UNAUTHORIZED || code == AVERROR_HTTP_FORBIDDEN)
        throw Error(
            fmt::format("The stream {} refused the login. Check the user name and the password.", name_));
    if (code == AVERROR_PROTOCOL_NOT_FOUND || (code == AVERROR(EINVAL) && !input_))
        throw Error(
            fmt::format("The stream {} is not of a kind that Kernelcam opens. Use RTSP or HTTP.", name_));
    std::string cause = av::errorText(code);
    if (clock_->now() > deadline_)
        cause = "it timed out";
    else if (code == AVERROR_EOF)
        cause = "the server closed the connection";
    throw SourceUnavailable(
        fmt::format("Cannot read the stream {}: {}. Check the address and the network.", name_, cause));
}

SourceInfo Demuxer::describe() const
{
    const std::string_view format = input_->iformat->name;
    const bool inBursts =
        format == "hls" || format == "dash" || (format != "mpjpeg" && safeLocation_.starts_with("http"));
    const AVRational rate = av_guess_frame_rate(input_.get(), video_, nullptr);
    double duration = std::max<double>(0, static_cast<double>(input_->duration) / AV_TIME_BASE);
    if (video_->duration > 0)
        duration = static_cast<double>(video_->duration) * av_q2d(video_->time_base);
    return {
        .kind = isStream_ ? SourceKind::Stream : SourceKind::Video,
        .name = safeLocation_,
        .title = isStream_ ? safeLocation_ : Path(safeLocation_).filename().string(),
        .mode = {.fps = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0},
        .endless = live_,
        .pacesItself = live_ && !inBursts,
        .duration = live_ ? 0 : duration,
    };
}

Posture Demuxer::posture(AVFrame& picture) const
{
    Posture posture;
    if (const AVRational aspect = av_guess_sample_aspect_ratio(input_.get(), video_, &picture);
        aspect.num > 0)
        posture.pixelAspect = av_q2d(aspect);

    const AVFrameSideData* own = av_frame_get_side_data(&picture, AV_FRAME_DATA_DISPLAYMATRIX);
    if (const std::uint8_t* bytes = own != nullptr ? own->data : displayMatrixOf(*video_)) {
        // A stored (x, y) is shown at (m0 x + m3 y, m1 x + m4 y).
        std::array<std::int32_t, 9> m{};
        std::memcpy(m.data(), bytes, sizeof m);
        posture.transposed = std::llabs(m[1]) > std::llabs(m[0]);
        posture.flippedAcross = (posture.transposed ? m[3] : m[0]) < 0;
        posture.flippedDown = (posture.transposed ? m[1] : m[4]) < 0;
    }
    return posture;
}

bool Demuxer::read(AVPacket& packet)
{
    allowTime();
    while (true) {
        av_packet_unref(&packet);
        const int code = av_read_frame(input_.get(), &packet);
        if (code < 0 && (live_ || clock_->now() > deadline_))
            fail(code);
        if (code < 0) {
            lastWasDamaged_ = lastWasDamaged_ || code != AVERROR_EOF;
            return false;
        }
        lastWasDamaged_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (const std::int64_t start = std::max(packet.pts, packet.dts); start != AV_NOPTS_VALUE) {
            const double tick = av_q2d(input_->streams[packet.stream_index]->time_base);
            latestEnd_ = std::max(latestEnd_,
                                  tick * (static_cast<double>(start) + static_cast<double>(packet.duration)));
        }
        if (packet.stream_index == video_->index)
            return true;
    }
}

bool Demuxer::seek(std::int64_t timestamp)
{
    allowTime();
    return (input_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
           av_seek_frame(input_.get(), video_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

bool Demuxer::endedEarly() const
{
    const double fps = describe().mode.fps;
    const std::string_view format = input_->iformat->name;
    if (const std::int64_t bytes = avio_size(input_->pb);
        format == "mpegts" && bytes > 0 && bytes % 188 != 0 && bytes % 192 != 0)
        return true; // It states no length, but is made of whole packets.
    double promised = 0;
    if (format == "avi") // FFmpeg shrinks its duration to fit the file.
        promised = static_cast<double>(video_->nb_frames) * av_q2d(video_->time_base);
    else if (input_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM)
        promised = static_cast<double>(input_->duration) / AV_TIME_BASE;
    const double slack = 0.1 + (fps > 0 ? 2 / fps : 1);
    // Matroska may not say how long its last frame lasts, and a frozen picture's lasts long.
    return lastWasDamaged_ || (latestEnd_ + slack < promised &&
                               !(format.starts_with("matroska") && isWholeMatroska(*input_->pb)));
}

} // namespace kernelcam
