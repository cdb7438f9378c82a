#include "source/video/picture_importer.h"

#include "common/mat.h"
#include "source/video/pooled_decoding.h"

#include <opencv2/imgproc.hpp>

#include <opencv2/core.hpp>

#include <cmath>

namespace kernelcam {
namespace {

Image turned(const ImageView& image, const Orientation& orientation, const ImagePool& pool)
{
    Layout layout = image.layout;
    if (orientation.transposed)
        std::swap(layout.width, layout.height);
    Image result = pool.acquire(layout);
    for (int plane = 0; plane < layout.planeCount(); ++plane) {
        cv::Mat target = asMat(result, plane);
        orientation.turn(asMat(image, plane), target);
    }
    return result;
}

// Tells whether each plane can be turned separately, with the chroma still lying under the same pixels.
bool turnsPlaneByPlane(const ImageView& image)
{
    const Layout& layout = image.layout;
    return layout.format != PixelFormat::Yuyv && layout.width % 2 == 0 && layout.height % 2 == 0 &&
           image.planes[0].pitch > 0;
}

std::shared_ptr<const cv::Mat> deepGreyOf(const AVFrame& picture, const Orientation& orientation, Size shown)
{
    const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
    if (format.nb_components != 1 || format.comp[0].depth <= 8)
        return nullptr;
    const bool isFloat = (format.flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
    cv::Mat stored(picture.height, picture.width, isFloat ? CV_32F : CV_16U);
    for (int y = 0; y < stored.rows; ++y)
        av_read_image_line2(stored.ptr(y), const_cast<const std::uint8_t**>(picture.data), picture.linesize,
                            &format, 0, y, 0, stored.cols, 0, isFloat ? 4 : 2);
    auto deep = std::make_shared<cv::Mat>();
    orientation.turn(stored, *deep);
    if (Size{deep->cols, deep->rows} != shown)
        cv::resize(*deep, *deep, {shown.width, shown.height});
    return deep;
}

} // namespace

void Orientation::turn(const cv::Mat& from, cv::Mat& to) const
{
    if (transposed)
        cv::transpose(from, to);
    else
        from.copyTo(to);
    if (flippedAcross)
        cv::flip(to, to, 1);
    if (flippedDown)
        cv::flip(to, to, 0);
}

Frame PictureImporter::import(const AVFrame& picture, const Orientation& orientation, const ImagePool& pool)
{
    Frame frame{imageOf(picture, orientation, pool)};
    frame.deep = deepGreyOf(picture, orientation, frame.image.layout.size());
    return frame;
}

Image PictureImporter::imageOf(const AVFrame& picture, const Orientation& orientation, const ImagePool& pool)
{
    const double width = std::clamp(std::round(picture.width * orientation.pixelAspect), 1.0, 1e9);
    const Size size{static_cast<int>(width), picture.height};
    const bool turns = orientation.transposed || orientation.flippedAcross || orientation.flippedDown;

    const auto native = av::nativeView(picture);
    if (native && native->layout.size() == size && !ToneMapper::isNeededFor(picture)) {
        if (!turns) {
            const std::optional<Image> inPlace = pooledImageOf(picture);
            return inPlace ? *inPlace : pool.copyOf(*native);
        }
        if (turnsPlaneByPlane(*native))
            return turned(*native, orientation, pool);
    }
    const Image bgr = toBgr(picture, size, pool);
    return turns ? turned(bgr, orientation, pool) : bgr;
}

Image PictureImporter::toBgr(const AVFrame& picture, Size size, const ImagePool& pool)
{
    Image bgr = pool.acquire({size.width, size.height, PixelFormat::Bgr});
    if (!ToneMapper::isNeededFor(picture)) {
        converter_.convert(picture, *av::borrow(bgr));
        return bgr;
    }
    if (!deepPicture_ || Size{deepPicture_->width, deepPicture_->height} != size)
        deepPicture_ = av::allocatePicture(size, AV_PIX_FMT_BGR48);
    if (!toneMapper_ || !toneMapper_->suits(picture))
        toneMapper_.emplace(picture);
    converter_.convert(picture, *deepPicture_);
    toneMapper_->map(*deepPicture_, bgr);
    return bgr;
}

} // namespace kernelcam
