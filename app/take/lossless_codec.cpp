#include "take/lossless_codec.h"

#include "base/error.h"
#include "common/mat.h"

#include <opencv2/core.hpp>

namespace kernelcam {
namespace {

// FFVHuff is several times faster, but has no room for the chroma of an odd row or column.
bool suitsFfvhuff(const Layout& layout)
{
    return layout.width % 2 == 0 && layout.height % 2 == 0 && layout.width >= 16 && layout.height >= 16;
}

AVPixelFormat storedFormat(const Layout& layout, bool ffvhuff)
{
    switch (layout.format) {
    case PixelFormat::Grey: return AV_PIX_FMT_GRAY8;
    case PixelFormat::Bgr: return ffvhuff ? AV_PIX_FMT_GBRP : AV_PIX_FMT_BGR0;
    case PixelFormat::Yuyv: return AV_PIX_FMT_YUV422P;
    default: return AV_PIX_FMT_YUV420P;
    }
}

// Describes the same samples in the engine's arrangement and in the codec's. Their channels, numbered through
// each list, correspond as `order` says.
struct Shuffle {
    std::vector<cv::Mat> engine;
    std::vector<cv::Mat> stored;
    std::vector<int> order;
};

std::vector<Shuffle> shufflesBetween(const ImageView& image, const AVFrame& picture)
{
    const auto stored = [&](int plane, cv::Size size, int channels = 1) {
        return cv::Mat(size, CV_8UC(channels), picture.data[plane], picture.linesize[plane]);
    };
    const cv::Mat first = asMat(image);
    const cv::Size size = first.size();
    switch (image.layout.format) {
    case PixelFormat::Bgr:
        if (picture.format == AV_PIX_FMT_BGR0)
            return {{{first}, {stored(0, size, 4)}, {0, 1, 2}}};
        return {{{first}, {stored(0, size), stored(1, size), stored(2, size)}, {1, 0, 2}}};
    case PixelFormat::Yuyv: {
        const cv::Size pairs(size.width / 2, size.height);
        return {
            {{first.reshape(4)}, {stored(0, pairs, 2), stored(1, pairs), stored(2, pairs)}, {0, 2, 1, 3}}};
    }
    case PixelFormat::Nv12: {
        const cv::Mat chroma = asMat(image, 1);
        return {{{first}, {stored(0, size)}, {0}},
                {{chroma}, {stored(1, chroma.size()), stored(2, chroma.size())}, {0, 1}}};
    }
    default: break;
    }
    std::vector<Shuffle> planes;
    planes.reserve(image.layout.planeCount());
    for (int plane = 0; plane < image.layout.planeCount(); ++plane)
        planes.push_back({{asMat(image, plane)}, {stored(plane, asMat(image, plane).size())}, {0}});
    return planes;
}

enum class Towards : std::uint8_t { Codec, Engine };

void rearrange(const ImageView& image, const AVFrame& picture, Towards direction)
{
    for (Shuffle& shuffle : shufflesBetween(image, picture)) {
        const bool storing = direction == Towards::Codec;
        std::vector<int> fromTo;
        for (int channel = 0; channel < std::ssize(shuffle.order); ++channel) {
            fromTo.push_back(storing ? channel : shuffle.order[channel]);
            fromTo.push_back(storing ? shuffle.order[channel] : channel);
        }
        cv::mixChannels(storing ? shuffle.engine : shuffle.stored, storing ? shuffle.stored : shuffle.engine,
                        fromTo);
    }
}

av::Codec contextFor(const AVCodec* codec, const Layout& layout)
{
    if (codec == nullptr)
        throw Error("This FFmpeg lacks the FFVHuff and FFV1 codecs, which takes need. Install a full build.");
    av::Codec context(avcodec_alloc_context3(codec));
    context->width = layout.width;
    context->height = layout.height;
    return context;
}

} // namespace

LosslessEncoder::LosslessEncoder(const Layout& layout) : layout_(layout)
{
    const bool ffvhuff = suitsFfvhuff(layout);
    context_ = contextFor(avcodec_find_encoder(ffvhuff ? AV_CODEC_ID_FFVHUFF : AV_CODEC_ID_FFV1), layout);
    context_->pix_fmt = storedFormat(layout, ffvhuff);
    context_->time_base = {1, 1000};
    context_->gop_size = 1;
    // FFV1's later versions cut a picture into slices, and this picture is too small for that.
    if (std::min(layout.width, layout.height) < 16)
        context_->level = 1;
    context_->field_order = AV_FIELD_PROGRESSIVE;
    if (layout.format != PixelFormat::Bgr && layout.format != PixelFormat::Grey) {
        const av::Picture described = av::borrow({layout});
        context_->colorspace = described->colorspace;
        context_->color_range = described->color_range;
    }
    av::check(avcodec_open2(context_.get(), nullptr, nullptr), "start the take's encoder");
    planar_ = av::allocatePicture(layout.size(), context_->pix_fmt);
    planar_->pts = 0;
}

CodedFrame LosslessEncoder::encode(const ImageView& image)
{
    av::check(av_frame_make_writable(planar_.get()), "encode a frame");
    rearrange(image, *planar_, Towards::Codec);
    ++planar_->pts;
    const av::Packet packet(av_packet_alloc());
    av::check(avcodec_send_frame(context_.get(), planar_.get()), "encode a frame");
    av::check(avcodec_receive_packet(context_.get(), packet.get()), "encode a frame");
    return {layout_, context_->codec->name,
            TakeBytes(context_->extradata, context_->extradata + context_->extradata_size),
            TakeBytes(packet->data, packet->data + packet->size)};
}

void LosslessDecoder::open(const CodedFrame& frame)
{
    openedFor_ = {};
    if (frame.codec != "ffvhuff" && frame.codec != "ffv1")
        throw Error("a frame has an unknown codec");
    context_ = contextFor(avcodec_find_decoder_by_name(frame.codec.c_str()), frame.layout);
    context_->extradata =
        static_cast<std::uint8_t*>(av_mallocz(frame.header.size() + AV_INPUT_BUFFER_PADDING_SIZE));
    context_->extradata_size = static_cast<int>(frame.header.size());
    std::ranges::copy(frame.header, context_->extradata);
    av::check(avcodec_open2(context_.get(), nullptr, nullptr), "start its decoder");
    openedFor_ = {frame.layout, frame.codec, frame.header};
}

Image LosslessDecoder::decode(const CodedFrame& frame, std::span<const std::uint8_t> data,
                              const ImagePool& pool)
{
    if (frame.layout != openedFor_.layout || frame.codec != openedFor_.codec ||
        frame.header != openedFor_.header)
        open(frame);
    const av::Picture picture(av_frame_alloc());
    av::check(avcodec_send_packet(context_.get(), av::packetOf(data).get()), "decode a frame");
    av::check(avcodec_receive_frame(context_.get(), picture.get()), "decode a frame");
    if (Size{picture->width, picture->height} != frame.layout.size() ||
        picture->format != storedFormat(frame.layout, frame.codec == "ffvhuff"))
        throw Error("a frame is not what its events say");
    Image image = pool.acquire(frame.layout);
    rearrange(image, *picture, Towards::Engine);
    return image;
}

} // namespace kernelcam
