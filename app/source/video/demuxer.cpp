#include "source/video/demuxer.h"

#include "base/text.h"
#include "common/files.h"

#include <fmt/format.h>
#include <set>

#include <bit>
#include <cstring>

namespace kernelcam {
namespace {

// FFmpeg would play a text file as a film of a terminal, and an album's cover as a film of one frame.
bool isFootage(const AVStream& stream)
{
    const AVCodecID codec = stream.codecpar->codec_id;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 && codec != AV_CODEC_ID_ANSI &&
           codec != AV_CODEC_ID_BINTEXT && codec != AV_CODEC_ID_XBIN && codec != AV_CODEC_ID_IDF;
}

// A poster may be wider than its film.
auto meritOf(const AVStream& stream)
{
    const bool moves =
        stream.nb_frames != 1 &&
        (stream.disposition & (AV_DISPOSITION_STILL_IMAGE | AV_DISPOSITION_TIMED_THUMBNAILS)) == 0;
    return std::tuple(moves, (stream.disposition & AV_DISPOSITION_DEFAULT) != 0, stream.codecpar->width);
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

Demuxer::Demuxer(std::unique_ptr<Connection> connection)
    : connection_(std::move(connection)), name_(connection_->quotedName())
{
    av::Options options;
    connection_->addOptionsTo(options);
    AVFormatContext* input = avformat_alloc_context();
    input->interrupt_callback = connection_->interrupter();
    input->pb = connection_->http();
    input->opaque = &complaints_;
    connection_->allowTime();
    if (const int code = avformat_open_input(&input, connection_->url().c_str(), nullptr, options.get());
        code < 0)
        connection_->fail(connection_->isStream() && code == AVERROR(EINVAL) ? AVERROR_PROTOCOL_NOT_FOUND
                                                                             : code);
    input_.reset(input);

    findVideo();
    live_ = connection_->isStream() && input->duration <= 0 &&
            (input->pb == nullptr || avio_size(input->pb) <= 0 ||
             std::string_view(input->iformat->name) == "hls");
    if (!live_)
        measureRate();
}

// Where a file states no average rate, FFmpeg's guess may be only the unit of its timestamps.
void Demuxer::measureRate()
{
    constexpr double suspiciousFps = 121;
    const double stated = describe().mode.fps;
    if (stated < suspiciousFps ||
        (video_->avg_frame_rate.den > 0 && av_q2d(video_->avg_frame_rate) > stated / 2))
        return;
    std::set<std::int64_t> times;
    anyAhead(300, [&](const AVPacket& packet) {
        if (const std::int64_t time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
            time != AV_NOPTS_VALUE)
            times.insert(time);
        return false;
    });
    if (times.size() < 2)
        return;
    const double seconds = av_q2d(video_->time_base) *
                           (static_cast<double>(*times.rbegin()) - static_cast<double>(*times.begin()));
    measuredFps_ = roundedRate(static_cast<double>(times.size() - 1) / seconds, 0.01);
}

void Demuxer::findVideo()
{
    // Probing decodes frames. So any size past the limit that the container states is refused first, and a
    // decoder may read the size of a larger frame, but not its pixels.
    checkSizes();
    std::vector<AVDictionary*> limits(input_->nb_streams);
    for (AVDictionary*& limit : limits)
        av_dict_set_int(&limit, "max_pixels", std::int64_t{maxFrameSide} * maxFrameSide, 0);
    connection_->allowTime();
    const int code = avformat_find_stream_info(input_.get(), limits.data());
    for (AVDictionary*& limit : limits)
        av_dict_free(&limit);
    checkSizes();

    bool hasSound = false;
    for (AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
        hasSound = hasSound || stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if (isFootage(*stream) && (video_ == nullptr || meritOf(*stream) > meritOf(*video_)))
            video_ = stream;
    }
    if (video_ == nullptr && hasSound)
        throw Error(fmt::format("{} has only audio, and no video. Choose a video or an image.", name_));
    if (video_ == nullptr)
        connection_->fail(code < 0 ? code : AVERROR_INVALIDDATA);
}

void Demuxer::checkSizes() const
{
    for (const AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
        if (isFootage(*stream) && stream->codecpar->width > 0 && stream->codecpar->height > 0)
            checkFrameSize({stream->codecpar->width, stream->codecpar->height}, name_);
    }
}

SourceInfo Demuxer::describe() const
{
    const std::string_view format = input_->iformat->name;
    const std::string& location = connection_->safeLocation();
    const AVRational rate = av_guess_frame_rate(input_.get(), video_, nullptr);
    double duration = std::max<double>(0, static_cast<double>(input_->duration) / AV_TIME_BASE);
    if (video_->duration > 0)
        duration = static_cast<double>(video_->duration) * av_q2d(video_->time_base);
    return {
        .kind = connection_->isStream() ? SourceKind::Stream : SourceKind::Video,
        .name = location,
        .title = connection_->isStream() ? location : Path(location).filename().string(),
        .mode = {.fps = rateIsMeasured()               ? measuredFps_
                        : rate.num > 0 && rate.den > 0 ? av_q2d(rate)
                                                       : 0},
        .endless = live_,
        .pacesItself = live_ && format != "hls" && format != "dash", // Playlists come a segment at a time.
        .hasOwnTimes = format != "mpjpeg" && (input_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0,
        .isPipe = connection_->isPipe(),
        .duration = live_ ? 0 : duration,
    };
}

// Phones also tag ordinary video, which in poor light falls well short of its rate.
std::optional<double> Demuxer::captureRate() const
{
    const AVDictionaryEntry* tag = av_dict_get(input_->metadata, "com.android.capture.fps", nullptr, 0);
    const double rate = tag != nullptr ? parseNumber(tag->value).value_or(0) : 0;
    const double played = describe().mode.fps;
    const bool isSlowMotion = rate > 90 && rate > 1.9 * played;
    const bool isTimeLapse = rate > 0 && rate < played / 1.9;
    return played > 0 && (isSlowMotion || isTimeLapse) ? std::optional(rate) : std::nullopt;
}

Orientation Demuxer::orientation(AVFrame& picture) const
{
    Orientation orientation;
    if (const AVRational aspect = av_guess_sample_aspect_ratio(input_.get(), video_, &picture);
        aspect.num > 0)
        orientation.pixelAspect = av_q2d(aspect);

    const AVFrameSideData* own = av_frame_get_side_data(&picture, AV_FRAME_DATA_DISPLAYMATRIX);
    if (const std::uint8_t* bytes = own != nullptr ? own->data : displayMatrixOf(*video_)) {
        // A stored (x, y) is shown at (m0 x + m3 y, m1 x + m4 y).
        std::array<std::int32_t, 9> m{};
        std::memcpy(m.data(), bytes, sizeof m);
        orientation.transposed = std::llabs(m[1]) > std::llabs(m[0]);
        orientation.flippedAcross = (orientation.transposed ? m[3] : m[0]) < 0;
        orientation.flippedDown = (orientation.transposed ? m[1] : m[4]) < 0;
    }
    return orientation;
}

bool Demuxer::read(AVPacket& packet)
{
    constexpr std::size_t packetsAheadOfPicture = 60;
    av_packet_unref(&packet);
    while (true) {
        while (ahead_.size() <= (takeOther_ ? packetsAheadOfPicture : 0) && readAhead()) {
        }
        if (ahead_.empty())
            return false;
        av::Packet next = std::move(ahead_.front());
        ahead_.pop_front();
        if (next->stream_index != video_->index) {
            if (takeOther_)
                takeOther_(std::move(next));
            continue;
        }
        av_packet_move_ref(&packet, next.get());
        return true;
    }
}

// Reads one packet, and returns false at the end.
bool Demuxer::readAhead()
{
    if (hasEnded_)
        return false;
    // A live playlist is silent for as long as one of its segments lasts.
    connection_->allowTime(std::string_view(input_->iformat->name) == "hls" ? 6 : 1);
    av::Packet packet(av_packet_alloc());
    if (const int code = av_read_frame(input_.get(), packet.get()); code < 0 || connection_->hasTimedOut()) {
        // After a time-out FFmpeg still hands over the last, broken packet. Reading on would mean a second
        // wait.
        noteEnd(code);
        return false;
    }

    lastWasDamaged_ = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (const std::int64_t start = std::max(packet->pts, packet->dts); start != AV_NOPTS_VALUE) {
        const double tick = av_q2d(input_->streams[packet->stream_index]->time_base);
        latestEnd_ =
            std::max(latestEnd_, tick * (static_cast<double>(start) + static_cast<double>(packet->duration)));
    }
    const auto isOther = [this](const av::Packet& held) { return held->stream_index != video_->index; };
    if (takeOther_ && isOther(packet) && std::ranges::none_of(ahead_, isOther))
        takeOther_(std::move(packet));
    else
        ahead_.push_back(std::move(packet));
    return true;
}

void Demuxer::noteEnd(int code)
{
    if (live_ || connection_->hasTimedOut())
        connection_->fail(code);
    if (const AVIOContext* http = connection_->http();
        http != nullptr && http->error < 0 && http->error != AVERROR_EXIT)
        throw Error(fmt::format("The connection to {} broke part of the way through, and its server would "
                                "not go on from there. Download the file first.",
                                name_));
    hasEnded_ = true;
    lastWasDamaged_ = lastWasDamaged_ || code != AVERROR_EOF;
}

bool Demuxer::anyAhead(std::size_t count, const std::function<bool(const AVPacket&)>& test)
{
    for (std::size_t index = 0; count > 0 && (index < ahead_.size() || readAhead()); ++index) {
        if (ahead_[index]->stream_index != video_->index)
            continue;
        if (test(*ahead_[index]))
            return true;
        --count;
    }
    return false;
}

bool Demuxer::seek(std::int64_t timestamp)
{
    connection_->allowTime();
    if ((input_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0 ||
        av_seek_frame(input_.get(), video_->index, timestamp, AVSEEK_FLAG_BACKWARD) < 0)
        return false;
    ahead_.clear();
    hasEnded_ = false;
    return true;
}

double Demuxer::secondsMissing() const
{
    // An edit list may show less than an MP4's header says, but its index knows where each frame lies.
    if (const int entries = avformat_index_get_entries_count(video_);
        std::string_view(input_->iformat->name).starts_with("mov") && entries > 0) {
        const AVIndexEntry& last = *avformat_index_get_entry(video_, entries - 1);
        const double end = static_cast<double>(video_->duration) * av_q2d(video_->time_base);
        if (last.pos + last.size <= avio_size(input_->pb) && latestEnd_ >= end - 0.1 &&
            entries < video_->nb_frames)
            return 0;
    }
    double promised = 0;
    if (std::string_view(input_->iformat->name) == "avi") // FFmpeg shrinks its duration to fit the file.
        promised = static_cast<double>(video_->nb_frames) * av_q2d(video_->time_base);
    else if (input_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM)
        promised = static_cast<double>(input_->duration) / AV_TIME_BASE;
    return std::max(0.0, promised - latestEnd_);
}

bool Demuxer::endedEarly() const
{
    const std::string_view format = input_->iformat->name;
    if (const std::int64_t bytes = avio_size(input_->pb);
        format == "mpegts" && bytes > 0 && bytes % 188 != 0 && bytes % 192 != 0)
        return true; // It states no length, but is made of whole packets.

    // Matroska may not say how long its last frame lasts, and a frozen picture's lasts long.
    const double fps = describe().mode.fps;
    const double slack = 0.1 + (fps > 0 ? 2 / fps : 1);
    return lastWasDamaged_ ||
           (secondsMissing() > slack &&
            (!format.starts_with("matroska") || hasSkippedData() || !isWholeMatroska(*input_->pb)));
}

} // namespace kernelcam
