#include "source/video/picture_importer.h"

#include "common/mat.h"
#include "source/video/pooled_decoding.h"

#include <opencv2/core.hpp>

#include <cmath>

namespace kernelcam {
namespace {

Image turned(const ImageView& image, const Posture& posture, const ImagePool& pool)
{
    Layout layout = image.layout;
    if (posture.transposed)
        std::swap(layout.width, layout.height);
    Image result = pool.acquire(layout);
    for (int plane = 0; plane < layout.planeCount(); ++plane) {
        cv::Mat target = asMat(result, plane);
        if (posture.transposed)
            cv::transpose(asMat(image, plane), target);
        else
            asMat(image, plane).copyTo(target);
        if (posture.flippedAcross)
            cv::flip(target, target, 1);
        if (posture.flippedDown)
            cv::flip(target, target, 0);
    }
    return result;
}

// Otherwise its chroma would no longer lie under the same pixels.
bool turnsPlaneByPlane(const ImageView& image)
{
    const Layout& layout = image.layout;
    return layout.format != PixelFormat::Yuyv && layout.width % 2 == 0 && layout.height % 2 == 0 &&
           image.planes[0].pitch > 0;
}

} // namespace

Image PictureImporter::import(const AVFrame& picture, const Posture& posture, const ImagePool& pool)
{
    const double width = std::clamp(std::round(picture.width * posture.pixelAspect), 1.0, 1e9);
    const Size size{static_cast<int>(width), picture.height};
    const bool turns = posture.transposed || posture.flippedAcross || posture.flippedDown;

    const auto native = av::nativeView(picture);
    if (native && native->layout.size() == size && !ToneMapper::isNeededFor(picture)) {
        if (!turns) {
            const std::optional<Image> inPlace = pooledImageOf(picture);
            return inPlace ? *inPlace : pool.copyOf(*native);
        }
        if (turnsPlaneByPlane(*native))
            return turned(*native, posture, pool);
    }
    const Image bgr = toBgr(picture, size, pool);
    return turns ? turned(bgr, posture, pool) : bgr;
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
