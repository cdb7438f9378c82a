#include "common/ffmpeg.h"
#include "source/stills/readers.h"

namespace kernelcam {
namespace {

class FfmpegImageFile final : public ImageFile {
public:
    // The format is named, so that a file with an image's name is never taken for a playlist or a pattern.
    explicit FfmpegImageFile(const Path& path) : ImageFile(path)
    {
        const std::string format = ffmpegFormatOf(readFile(path, 1 << 16));
        AVFormatContext* opened = nullptr;
        if ((format != "apng" && format != "gif" && !format.ends_with("_pipe")) ||
            avformat_open_input(&opened, ("file:" + path.string()).c_str(),
                                av_find_input_format(format.c_str()), nullptr) < 0)
            failAsDamaged();
        input_.reset(opened);

        pageSeconds_.clear();
        for (av::Packet packet(av_packet_alloc()); av_read_frame(opened, packet.get()) >= 0;
             packet.reset(av_packet_alloc())) {
            const bool isTimed = !format.ends_with("_pipe");
            pageSeconds_.push_back(
                isTimed ? av_q2d(opened->streams[0]->time_base) * static_cast<double>(packet->duration) : 0);
            packets_.push_back(std::move(packet));
        }
        if (packets_.empty())
            failAsDamaged();
    }

private:
    // An animation's frames are drawn over each other, so going back means starting again.
    Page page(std::size_t index) override
    {
        if (!decoder_ || index < next_)
            startDecoder();
        const av::Picture picture(av_frame_alloc());
        while (next_ <= index) {
            const bool isDecoded = avcodec_send_packet(decoder_.get(), packets_[next_++].get()) >= 0 &&
                                   avcodec_receive_frame(decoder_.get(), picture.get()) >= 0;
            if (decoder_->width > 0)
                checkSize(decoder_->width, decoder_->height);
            if (!isDecoded)
                failAsDamaged();
        }
        return pageOf(*picture);
    }

    void startDecoder()
    {
        const AVCodecParameters* parameters = input_->streams[0]->codecpar;
        const AVCodec* codec = avcodec_find_decoder(parameters->codec_id);
        decoder_.reset(avcodec_alloc_context3(codec));
        // The decoder has read the size when it asks for memory, and has decoded nothing yet.
        decoder_->get_buffer2 = [](AVCodecContext* decoder, AVFrame* picture, int flags) {
            return std::max(decoder->width, decoder->height) > maxFrameSide
                       ? AVERROR(EINVAL)
                       : avcodec_default_get_buffer2(decoder, picture, flags);
        };
        if (codec == nullptr || avcodec_parameters_to_context(decoder_.get(), parameters) < 0 ||
            avcodec_open2(decoder_.get(), codec, nullptr) < 0)
            failAsDamaged();
        next_ = 0;
    }

    Page pageOf(const AVFrame& picture)
    {
        const AVPixFmtDescriptor& stored = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
        const bool hasAlpha = (stored.flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) != 0;
        const bool isDeep = stored.comp[0].depth > 8;
        const int channels = hasAlpha ? 4 : stored.nb_components == 1 ? 1 : 3;
        constexpr std::array<std::array<AVPixelFormat, 2>, 3> formats{{{AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY16},
                                                                       {AV_PIX_FMT_BGR24, AV_PIX_FMT_BGR48},
                                                                       {AV_PIX_FMT_BGRA, AV_PIX_FMT_BGRA64}}};
        const av::Picture plain = av::allocatePicture(
            {picture.width, picture.height}, formats.at(channels == 1 ? 0 : channels - 2).at(isDeep ? 1 : 0));
        converter_.convert(picture, *plain);
        Page page{cv::Mat(picture.height, picture.width, CV_MAKETYPE(isDeep ? CV_16U : CV_8U, channels),
                          plain->data[0], plain->linesize[0])
                      .clone()};
        if (const AVFrameSideData* icc = av_frame_get_side_data(&picture, AV_FRAME_DATA_ICC_PROFILE))
            page.profile.assign(icc->data, icc->data + icc->size);

        // FFmpeg stretches a PNM's values to 16 bits, and a range is given in the file's own.
        if (const int bits = decoder_->bits_per_raw_sample; isDeep && bits > 8 && bits < 16) {
            page.white = (1 << bits) - 1;
            page.pixels *= page.white / UINT16_MAX;
        }
        return page;
    }

    av::Input input_;
    std::vector<av::Packet> packets_;
    av::Codec decoder_;
    av::Converter converter_;
    std::size_t next_ = 0;
};

} // namespace

std::string ffmpegFormatOf(std::string_view start)
{
    // FFmpeg's probe wants a line break after a PNM's first word, and many programs write a space. Any of its
    // PNM decoders reads every kind.
    if (start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6')
        return "ppm_pipe";
    std::string padded(start);
    padded.append(AVPROBE_PADDING_SIZE, '\0');
    const AVProbeData data{"", reinterpret_cast<unsigned char*>(padded.data()),
                           static_cast<int>(start.size()), nullptr};
    const AVInputFormat* format = av_probe_input_format(&data, 1);
    return format != nullptr ? format->name : "";
}

std::unique_ptr<ImageFile> readWithFfmpeg(const Path& path)
{
    return std::make_unique<FfmpegImageFile>(path);
}

} // namespace kernelcam
