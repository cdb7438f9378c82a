#include "source/video/pooled_decoding.h"

namespace kernelcam {
namespace {

int lendPicture(AVCodecContext* decoder, AVFrame* picture, int flags)
try {
    int width = picture->width;
    int height = picture->height;
    std::array<int, AV_NUM_DATA_POINTERS> alignments{};
    avcodec_align_dimensions2(decoder, &width, &height, alignments.data());
    // Decoders want chroma rows of just half the pitch, and read a little past the last.
    const Layout room{roundUp(width, 256), height + 2, PixelFormat::I420};

    const bool suits = picture->format == AV_PIX_FMT_YUV420P || picture->format == AV_PIX_FMT_YUVJ420P;
    if (!suits || (decoder->codec->capabilities & AV_CODEC_CAP_DR1) == 0 ||
        std::max(room.width, room.height) > maxFrameSide)
        return avcodec_default_get_buffer2(decoder, picture, flags);

    auto image = std::make_unique<Image>(
        static_cast<DecoderPool*>(static_cast<av::Complaints*>(decoder->opaque))->pool.acquire(room));
    const auto giveBack = [](void* lent, std::uint8_t*) { delete static_cast<Image*>(lent); };
    picture->buf[0] =
        av_buffer_create(image->buffer->data(), image->buffer->size(), giveBack, image.get(), 0);
    if (picture->buf[0] == nullptr)
        return AVERROR(ENOMEM);
    for (int plane = 0; plane < room.planeCount(); ++plane) {
        picture->data[plane] = image->planes[plane].data;
        picture->linesize[plane] = static_cast<int>(image->planes[plane].pitch);
    }
    picture->opaque = image.release();
    return 0;
} catch (const std::exception&) {
    return AVERROR(ENOMEM);
}

} // namespace

void decodeIntoPool(AVCodecContext& decoder, DecoderPool& pool)
{
    decoder.opaque = static_cast<av::Complaints*>(&pool);
    decoder.get_buffer2 = lendPicture;
#if LIBAVCODEC_VERSION_MAJOR < 60 // Later versions take this for granted.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    decoder.thread_safe_callbacks = 1;
#pragma GCC diagnostic pop
#endif
}

std::optional<Image> pooledImageOf(const AVFrame& picture)
{
    if (picture.opaque == nullptr || picture.buf[0] == nullptr ||
        av_buffer_get_opaque(picture.buf[0]) != picture.opaque)
        return std::nullopt;
    HostBuffer* buffer = static_cast<const Image*>(picture.opaque)->buffer.get();
    const std::optional<ImageView> view = av::nativeView(picture);
    if (!view || view->planes[0].data != buffer->data()) // The picture is cropped at the top or the left.
        return std::nullopt;

    // A decoder writes again only to a picture that nobody else refers to.
    const std::shared_ptr<AVBufferRef> reference(av_buffer_ref(picture.buf[0]),
                                                 [](AVBufferRef* held) { av_buffer_unref(&held); });
    if (!reference)
        throw std::bad_alloc();
    return Image{*view, {reference, buffer}};
}

} // namespace kernelcam
