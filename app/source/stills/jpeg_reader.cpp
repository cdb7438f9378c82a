#include "source/jpeg.h"
#include "source/stills/readers.h"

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
        try {
            return decode();
        } catch (const CorruptFrame&) {
            failAsDamaged();
        }
    }

    Page decode()
    {
        JpegDecoder decoder({reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size()});
        const auto [width, height] = decoder.size();
        checkSize(width, height);
        const int channels = decoder.channels() == 1 || decoder.channels() == 4 ? decoder.channels() : 3;
        Page page{.pixels = cv::Mat::zeros(height, width, CV_8UC(channels)),
                  .orientation = orientationIn(bytes_),
                  .profile = decoder.profile()};
        decoder.decodeTo({page.pixels.data, static_cast<std::ptrdiff_t>(page.pixels.step[0])}, channels);
        if (extentOfJpeg(bytes_).kind == JpegExtent::Kind::Unfinished)
            page.damage = "is cut off";
        else if (!decoder.damage().empty())
            page.damage = "is damaged, so a part of it may be wrong";
        if (channels == 4)
            page.pixels = coloursOfInks(page.pixels);
        return page;
    }

    std::string bytes_;
};

} // namespace

std::unique_ptr<ImageFile> readWithLibjpeg(const Path& path)
{
    return std::make_unique<JpegFile>(path);
}

} // namespace kernelcam
