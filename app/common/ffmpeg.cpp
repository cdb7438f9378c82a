#include "common/ffmpeg.h"

#include "base/error.h"
#include "base/text.h"
#include "common/log.h"
#include "cpu/threads.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include <algorithm>

namespace kernelcam::av {
namespace {

// These are in the order of PixelFormat.
constexpr std::array nativeFormats{AV_PIX_FMT_GRAY8, AV_PIX_FMT_BGR24, AV_PIX_FMT_YUYV422, AV_PIX_FMT_NV12,
                                   AV_PIX_FMT_YUV420P};

bool isYuv(int format)
{
    const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format));
    return descriptor != nullptr && descriptor->nb_components >= 3 &&
           (descriptor->flags & AV_PIX_FMT_FLAG_RGB) == 0;
}

bool isFullRange(const AVFrame& picture)
{
    return picture.color_range == AVCOL_RANGE_JPEG || picture.format == AV_PIX_FMT_YUVJ420P ||
           picture.format == AV_PIX_FMT_YUVJ422P || picture.format == AV_PIX_FMT_YUVJ444P ||
           !isYuv(picture.format);
}

// FFmpeg's own words help in a bug report, but the user gets ours.
void logFromFfmpeg(void* context, int level, const char* format, va_list arguments)
{
    if (level > AV_LOG_ERROR)
        return;
    const AVClass* kind = context != nullptr ? *static_cast<const AVClass* const*>(context) : nullptr;
    void* complaints = nullptr;
    if (kind == avcodec_get_class())
        complaints = static_cast<AVCodecContext*>(context)->opaque;
    else if (kind == avformat_get_class())
        complaints = static_cast<AVFormatContext*>(context)->opaque;
    if (complaints != nullptr)
        ++static_cast<Complaints*>(complaints)->count;

    std::array<char, 1024> line{};
    int printPrefix = 1;
    av_log_format_line(context, level, format, arguments, line.data(), line.size(), &printPrefix);
    logInfo(trimmed(line.data()));
}

} // namespace

void captureLog()
{
    av_log_set_callback(logFromFfmpeg);
}

Options::Options(std::initializer_list<std::pair<const char*, std::string>> entries)
{
    for (const auto& [key, value] : entries)
        set(key, value);
}

int codecThreads()
{
    return cpuThreadCount() > 1 ? 0 : 1;
}

std::string errorText(int code)
{
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    return av_make_error_string(text.data(), text.size(), code);
}

int check(int code, std::string_view action)
{
    if (code < 0)
        throw Error(fmt::format("Cannot {}: {}.", action, errorText(code)));
    return code;
}

Picture allocatePicture(Size size, AVPixelFormat format)
{
    Picture picture(av_frame_alloc());
    picture->width = size.width;
    picture->height = size.height;
    picture->format = format;
    check(av_frame_get_buffer(picture.get(), 0), "allocate a picture");
    return picture;
}

Packet packetOf(std::span<const std::uint8_t> bytes)
{
    Packet packet(av_packet_alloc());
    check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "allocate a packet");
    std::ranges::copy(bytes, packet->data);
    packet->flags |= AV_PKT_FLAG_KEY;
    return packet;
}

Picture borrow(const ImageView& image)
{
    const Layout& layout = image.layout;
    Picture picture(av_frame_alloc());
    picture->width = layout.width;
    picture->height = layout.height;
    picture->format = layout.format == PixelFormat::Bgra
                          ? AV_PIX_FMT_BGRA
                          : nativeFormats.at(static_cast<std::size_t>(layout.format));
    picture->colorspace = layout.matrix == ColourMatrix::Bt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
    picture->color_range = layout.range == ColourRange::Full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    for (int plane = 0; plane < layout.planeCount(); ++plane) {
        picture->data[plane] = image.planes[plane].data;
        picture->linesize[plane] = static_cast<int>(image.planes[plane].pitch);
    }
    return picture;
}

std::optional<ImageView> nativeView(const AVFrame& picture)
{
    const int format = picture.format == AV_PIX_FMT_YUVJ420P ? AV_PIX_FMT_YUV420P : picture.format;
    const auto* native = std::ranges::find(nativeFormats, format);
    if (native == nativeFormats.end())
        return std::nullopt;
    ImageView image{
        {picture.width, picture.height, static_cast<PixelFormat>(native - nativeFormats.begin())}};
    if (isYuv(format)) {
        const AVColorSpace matrix = picture.colorspace;
        if (matrix == AVCOL_SPC_BT709)
            image.layout.matrix = ColourMatrix::Bt709;
        else if (matrix != AVCOL_SPC_UNSPECIFIED && matrix != AVCOL_SPC_BT470BG &&
                 matrix != AVCOL_SPC_SMPTE170M)
            return std::nullopt;
        image.layout.range = isFullRange(picture) ? ColourRange::Full : ColourRange::Limited;
    }
    for (int plane = 0; plane < image.layout.planeCount(); ++plane)
        image.planes[plane] = {picture.data[plane], picture.linesize[plane]};
    return image;
}

void Converter::convert(const AVFrame& from, AVFrame& to)
{
    const int fromFull = isFullRange(from) ? 1 : 0;
    const int toFull = isFullRange(to) ? 1 : 0;
    const std::array<int, 10> job{from.width, from.height, from.format, from.colorspace, fromFull,
                                  to.width,   to.height,   to.format,   to.colorspace,   toFull};
    if (!context_ || job != madeFor_) {
        // Ranges are set before initialising, which is when libswscale picks its shortcuts.
        // FFmpeg 8 garbles 16-bit colour when it interpolates chroma.
        const bool interpolates = !isYuv(to.format) && to.format != AV_PIX_FMT_BGR48;
        const int accuracy = SWS_ACCURATE_RND | (interpolates ? SWS_FULL_CHR_H_INT : 0);
        Options options{{"srcw", std::to_string(from.width)},
                        {"srch", std::to_string(from.height)},
                        {"src_format", std::to_string(from.format)},
                        {"src_range", std::to_string(fromFull)},
                        {"dstw", std::to_string(to.width)},
                        {"dsth", std::to_string(to.height)},
                        {"dst_format", std::to_string(to.format)},
                        {"dst_range", std::to_string(toFull)},
                        {"sws_flags", std::to_string(SWS_BILINEAR | accuracy)}};
        madeFor_ = {};
        context_.reset(sws_alloc_context());
        check(av_opt_set_dict(context_.get(), options.get()), "convert the picture's format");
        check(sws_init_context(context_.get(), nullptr, nullptr), "convert the picture's format");
        const AVColorSpace matrix = isYuv(from.format) ? from.colorspace : to.colorspace;
        constexpr int unchanged = 1 << 16;
        sws_setColorspaceDetails(context_.get(), sws_getCoefficients(matrix), fromFull,
                                 sws_getCoefficients(matrix), toFull, 0, unchanged, unchanged);
        madeFor_ = job;
    }
    check(sws_scale(context_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
          "convert the picture's format");
}

} // namespace kernelcam::av
