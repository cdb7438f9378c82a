#include "writers/output_file.h"

#include "base/error.h"
#include "base/text.h"
#include "common/log.h"

#include <unistd.h>

#include <algorithm>

namespace kernelcam {
namespace {

#if LIBAVFORMAT_VERSION_MAJOR >= 61
using WrittenBytes = const std::uint8_t*;
#else
using WrittenBytes = std::uint8_t*;
#endif

using Container = std::unique_ptr<AVFormatContext, decltype(&avformat_free_context)>;

Container allocateContainer(const char* formatName, const std::string& url = {})
{
    AVFormatContext* container = nullptr;
    av::check(avformat_alloc_output_context2(&container, nullptr, formatName, url.c_str()),
              "start a video file");
    return {container, avformat_free_context};
}

AVStream& addStreamTo(AVFormatContext& container, const AVCodecParameters& parameters, AVRational timeBase)
{
    AVStream* stream = avformat_new_stream(&container, nullptr);
    if (stream == nullptr || avcodec_parameters_copy(stream->codecpar, &parameters) < 0)
        throw std::bad_alloc();
    stream->codecpar->codec_tag = 0; // The tag belonged to the other container.
    stream->time_base = timeBase;
    return *stream;
}

void remuxAsPlainMp4(const Path& from, const Path& to, double videoSeconds)
{
    constexpr AVRational microsecond{1, 1000000};
    const auto videoEnd = static_cast<std::int64_t>(videoSeconds * microsecond.den);
    AVFormatContext* opened = nullptr;
    av::check(
        avformat_open_input(&opened, ("file:" + from.string()).c_str(), av_find_input_format("mp4"), nullptr),
        "reopen it");
    const av::Input input(opened);
    av::check(avformat_find_stream_info(opened, nullptr), "reopen it");

    const Container output = allocateContainer("mp4", "file:" + to.string());
    for (const AVStream* stream : std::span(input->streams, input->nb_streams)) {
        AVStream& copy = addStreamTo(*output, *stream->codecpar, stream->time_base);
        copy.disposition = stream->disposition;
        av_dict_copy(&copy.metadata, stream->metadata, 0);
    }
    av::check(avio_open(&output->pb, output->url, AVIO_FLAG_WRITE), "create its copy");
    const std::unique_ptr<AVIOContext*, decltype(&avio_closep)> closer(&output->pb, avio_closep);
    av::check(avformat_write_header(output.get(), av::Options{{"movflags", "faststart"}}.get()),
              "write its copy");

    const av::Packet packet(av_packet_alloc());
    for (int code = 0; (code = av_read_frame(opened, packet.get())) != AVERROR_EOF;
         av_packet_unref(packet.get())) {
        av::check(code, "read it back");
        // FFmpeg reads durations back as the nominal rate's. Only the last one is written again.
        if (const AVStream& track = *input->streams[packet->stream_index];
            track.codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            packet->duration = std::clamp<std::int64_t>(
                av_rescale_q(videoEnd, microsecond, track.time_base) - packet->pts, 1, INT32_MAX);
        av_packet_rescale_ts(packet.get(), input->streams[packet->stream_index]->time_base,
                             output->streams[packet->stream_index]->time_base);
        av::check(av_write_frame(output.get(), packet.get()), "write its copy");
    }
    av::check(av_write_trailer(output.get()), "write its copy");
    av::check(avio_closep(&output->pb), "write its copy");
}

} // namespace

OutputFile::OutputFile(Path path, const char* formatName, IfExists ifExists)
    : file_(std::move(path), ifExists, NewFile::IfUnfinished::Keep),
      container_(allocateContainer(formatName).release())
{
    const auto write = [](void* self, WrittenBytes bytes, int count) {
        return static_cast<OutputFile*>(self)->receive({bytes, static_cast<std::size_t>(count)});
    };
    const auto seek = [](void* opaque, std::int64_t offset, int whence) -> std::int64_t {
        auto& self = *static_cast<OutputFile*>(opaque);
        if (whence != SEEK_SET || lseek(self.file_.descriptor().get(), offset, SEEK_SET) < 0)
            return AVERROR(EINVAL);
        self.position_ = offset;
        return offset;
    };
    constexpr int bufferBytes = 1 << 18;
    container_->pb = avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(bufferBytes)), bufferBytes, 1,
                                        this, nullptr, write, seek);
}

OutputFile::~OutputFile()
{
    av_free(container_->pb->buffer);
    avio_context_free(&container_->pb);
    avformat_free_context(container_);
}

int OutputFile::receive(std::span<const std::uint8_t> bytes)
{
    try {
        if (failure_.empty()) {
            writeAll(file_.descriptor(), bytes, path());
            position_ += bytes.size();
            size_ = std::max(size_, position_);
            return static_cast<int>(bytes.size());
        }
    } catch (const Error& error) {
        failure_ = error.what();
    }
    return AVERROR(EIO);
}

void OutputFile::check(int code)
{
    if (!failure_.empty()) {
        if (ftruncate(file_.descriptor().get(), static_cast<off_t>(securedSize_)) == 0)
            size_ = securedSize_;
        throw Error(failure_);
    }
    if (code < 0)
        av::check(code, "write " + inQuotes(path().string()));
}

AVStream& OutputFile::addStream(const AVCodecParameters& parameters, AVRational timeBase)
{
    return addStreamTo(*container_, parameters, timeBase);
}

void OutputFile::begin(av::Options& options)
{
    check(avformat_write_header(container_, options.get()));
}

void OutputFile::write(AVPacket& packet)
{
    file_.place(); // It throws if the file has been deleted.
    check(av_write_frame(container_, &packet));
}

void OutputFile::secure()
{
    // This is done twice, because an MP4's first flush writes only its delayed header.
    check(av_write_frame(container_, nullptr));
    check(av_write_frame(container_, nullptr));
    avio_flush(container_->pb);
    check(0);
    securedSize_ = size_;
}

void OutputFile::end()
{
    check(av_write_trailer(container_));
}

bool containerHolds(const char* formatName, const AVCodecParameters& codec, AVRational timeBase)
{
    // FFmpeg's own list includes codecs that it then refuses as experimental, so try it.
    const Container container = allocateContainer(formatName);
    addStreamTo(*container, codec, timeBase);
    av::check(avio_open_dyn_buf(&container->pb), "start a video file");
    const bool holds = avformat_write_header(container.get(), nullptr) >= 0;
    std::uint8_t* written = nullptr;
    avio_close_dyn_buf(container->pb, &written);
    av_free(written);
    return holds;
}

std::string OutputFile::whereabouts() const
{
    if (!file_.standsBesideOldFile())
        return {};
    const std::string old = "The old " + inQuotes(path().string()) + " is as it was";
    return securedSize_ == 0
               ? old + "."
               : old + ", and what was recorded is in " + inQuotes(file_.place().string()) + ".";
}

void OutputFile::defragment(double videoSeconds)
{
    constexpr std::uintmax_t largest = 1ULL << 30; // Rewriting a larger file would keep the user waiting.
    const Path place = file_.place();
    std::error_code error;
    if (place.empty() || size_ > largest || std::filesystem::space(place, error).available < 2 * size_)
        return;
    try {
        NewFile copy(place, IfExists::Replace, NewFile::IfUnfinished::Discard);
        remuxAsPlainMp4(file_.handle(), copy.handle(), videoSeconds);
        if (file_.place() == place) // Otherwise that name may be another file's by now.
            copy.finish();
    } catch (const Error& failure) {
        logInfo(path().string() + " stays fragmented. " + failure.what());
    }
}

} // namespace kernelcam
