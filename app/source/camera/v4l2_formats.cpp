#include "source/camera/v4l2_formats.h"

#include "base/text.h"
#include "source/source.h"

namespace kernelcam {
namespace {

AVPixelFormat pixelFormatOf(std::uint32_t fourcc)
{
    switch (fourcc) {
    case V4L2_PIX_FMT_YUYV: return AV_PIX_FMT_YUYV422;
    case V4L2_PIX_FMT_NV12: return AV_PIX_FMT_NV12;
    case V4L2_PIX_FMT_GREY: return AV_PIX_FMT_GRAY8;
    case V4L2_PIX_FMT_UYVY: return AV_PIX_FMT_UYVY422;
    case V4L2_PIX_FMT_YVYU: return AV_PIX_FMT_YVYU422;
    case V4L2_PIX_FMT_NV21: return AV_PIX_FMT_NV21;
    case V4L2_PIX_FMT_YUV420:
    case V4L2_PIX_FMT_YVU420: return AV_PIX_FMT_YUV420P;
    case V4L2_PIX_FMT_YUV422P: return AV_PIX_FMT_YUV422P;
    case V4L2_PIX_FMT_BGR24: return AV_PIX_FMT_BGR24;
    case V4L2_PIX_FMT_RGB24: return AV_PIX_FMT_RGB24;
    case V4L2_PIX_FMT_XBGR32: return AV_PIX_FMT_BGR0;
    case V4L2_PIX_FMT_XRGB32: return AV_PIX_FMT_0RGB;
    case V4L2_PIX_FMT_RGB565: return AV_PIX_FMT_RGB565LE;
    case V4L2_PIX_FMT_Y10: return AV_PIX_FMT_GRAY10LE;
    case V4L2_PIX_FMT_Y12: return AV_PIX_FMT_GRAY12LE;
    case V4L2_PIX_FMT_Y16: return AV_PIX_FMT_GRAY16LE;
    case V4L2_PIX_FMT_SBGGR8: return AV_PIX_FMT_BAYER_BGGR8;
    case V4L2_PIX_FMT_SGBRG8: return AV_PIX_FMT_BAYER_GBRG8;
    case V4L2_PIX_FMT_SGRBG8: return AV_PIX_FMT_BAYER_GRBG8;
    case V4L2_PIX_FMT_SRGGB8: return AV_PIX_FMT_BAYER_RGGB8;
    default: return AV_PIX_FMT_NONE;
    }
}

AVColorSpace matrixOf(const v4l2_pix_format& format)
{
    const bool stated = format.ycbcr_enc != V4L2_YCBCR_ENC_DEFAULT;
    switch (stated ? format.ycbcr_enc
                   : static_cast<unsigned>(V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace))) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709: return AVCOL_SPC_BT709;
    case V4L2_YCBCR_ENC_BT2020: return AVCOL_SPC_BT2020_NCL;
    case V4L2_YCBCR_ENC_SMPTE240M: return AVCOL_SPC_SMPTE240M;
    default: return AVCOL_SPC_SMPTE170M;
    }
}

} // namespace

std::string fourccName(std::uint32_t fourcc)
{
    std::string name;
    for (int shift = 0; shift < 32; shift += 8)
        name += static_cast<char>(fourcc >> shift & 0x7F);
    return std::string(trimmed(name));
}

std::uint32_t fourccNamed(std::string name)
{
    name.resize(4, ' ');
    return v4l2_fourcc(name[0], name[1], name[2], name[3]);
}

bool isJpeg(std::uint32_t fourcc)
{
    return fourcc == V4L2_PIX_FMT_MJPEG || fourcc == V4L2_PIX_FMT_JPEG;
}

bool canDecode(std::uint32_t fourcc)
{
    return isJpeg(fourcc) || pixelFormatOf(fourcc) != AV_PIX_FMT_NONE;
}

av::Picture describePicture(const v4l2_pix_format& format)
{
    const bool full =
        format.quantization == V4L2_QUANTIZATION_FULL_RANGE ||
        (format.quantization == V4L2_QUANTIZATION_DEFAULT && format.colorspace == V4L2_COLORSPACE_JPEG);
    av::Picture picture(av_frame_alloc());
    picture->width = static_cast<int>(format.width);
    picture->height = static_cast<int>(format.height);
    picture->format = pixelFormatOf(format.pixelformat);
    picture->colorspace = matrixOf(format);
    picture->color_range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    return picture;
}

void pointAt(AVFrame& picture, const v4l2_pix_format& format, std::span<std::uint8_t> buffer)
{
    const AVPixelFormat pixels = pixelFormatOf(format.pixelformat);
    av_image_fill_linesizes(picture.linesize, pixels, picture.width);
    // The stride is the first plane's; the others are padded in proportion.
    const std::int64_t tight = picture.linesize[0];
    for (int& stride : std::span(picture.linesize, 3))
        stride = static_cast<int>(stride * std::max<std::int64_t>(format.bytesperline, tight) / tight);
    if (av_image_fill_pointers(picture.data, pixels, picture.height, buffer.data(), picture.linesize) >
        std::ssize(buffer))
        throw CorruptFrame("An incomplete frame was skipped.");
    if (format.pixelformat == V4L2_PIX_FMT_YVU420)
        std::swap(picture.data[1], picture.data[2]);
}

} // namespace kernelcam
