#include "source/jpeg.h"
#include "source/stills/readers.h"
#include <turbojpeg.h>

namespace kernelcam {
namespace {

// Print shops' files hold inverted inks.
cv::Mat coloursOfInks(const cv::Mat& inks)
{
    cv::Mat bgr(inks.size(), CV_8UC3);
    std::transform(inks.begin<cv::Vec4b>(), inks.end<cv::Vec4b>(), bgr.begin<cv::Vec3b>(),
                   [](const cv::Vec4b& ink) {
                       const auto light = [&](int channel) {
                           return static_cast<std::uint8_t>(ink[3] - ((255 - ink[channel]) * ink[3] >> 8));
                       };
                       return cv::Vec3b(light(2), light(1), light(0));
                   });
    return bgr;
}

class JpegFile final : public ImageFile {
public:
    explicit JpegFile(const Path& path) : ImageFile(path), bytes_(readWholeImage(path)) {}

private:
    Page page(std::size_t /*index*/) override
    {
        const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
        const auto* data = reinterpret_cast<const std::uint8_t*>(bytes_.data());
        int width = 0;
        int height = 0;
        int subsampling = 0;
        int colours = 0;
        // This also fails for an unusual subsampling, which can be decoded all the same.
        tjDecompressHeader3(decoder.get(), data, bytes_.size(), &width, &height, &subsampling, &colours);
        if (width < 1 || height < 1)
            failAsDamaged();
        checkSize(width, height);

        const int format = colours == TJCS_GRAY                           ? TJPF_GRAY
                           : colours == TJCS_CMYK || colours == TJCS_YCCK ? TJPF_CMYK
                                                                          : TJPF_BGR;
        Page page{.pixels = cv::Mat::zeros(height, width, CV_8UC(tjPixelSize[format])),
                  .orientation = orientationIn(bytes_)};
        const int status = tjDecompress2(decoder.get(), data, bytes_.size(), page.pixels.data, width, 0,
                                         height, format, TJFLAG_LIMITSCANS);
        if (status != 0 && tjGetErrorCode(decoder.get()) != TJERR_WARNING)
            failAsDamaged();
        if (extentOfJpeg(bytes_).kind == JpegExtent::Kind::Unfinished)
            page.damage = "is cut off";
        else if (status != 0 && !isHarmlessJpegWarning(tjGetErrorStr2(decoder.get())))
            page.damage = "is damaged, so a part of it may be wrong";
        if (format == TJPF_CMYK)
            page.pixels = coloursOfInks(page.pixels);
        return page;
    }

    std::string bytes_;
};

} // namespace

std::unique_ptr<ImageFile> readWithTurboJpeg(const Path& path)
{
    return std::make_unique<JpegFile>(path);
}

} // namespace kernelcam
