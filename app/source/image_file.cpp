#include "source/image_file.h"

#include "common/mat.h"
#include "core/text.h"

#include <QImageReader>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <turbojpeg.h>

namespace kernelcam {
namespace {

constexpr std::string_view pngSignature = "\x89PNG";
constexpr std::string_view jpegSignature = "\xFF\xD8";
constexpr std::string_view jpegEnd = "\xFF\xD9";

int bigEndianAt(std::string_view bytes, std::size_t offset)
{
    std::uint32_t number = 0;
    for (const char byte : bytes.substr(offset, 4))
        number = number << 8 | static_cast<std::uint8_t>(byte);
    return static_cast<int>(std::min<std::uint32_t>(number, INT32_MAX));
}

// OpenCV cannot read a header alone, and would decode a huge picture before it could be refused.
void checkSizeInHeader(const Path& path, std::string_view start, const std::string& name)
{
    if (start.size() >= 24 && start.starts_with(pngSignature)) { // Qt's reader stops at a million a side.
        checkFrameSize({bigEndianAt(start, 16), bigEndianAt(start, 20)}, name);
        return;
    }
    QImageReader reader(QString::fromStdString(path.string()));
    reader.setDecideFormatFromContent(true);
    if (const QSize size = reader.size(); !size.isEmpty())
        checkFrameSize({size.width(), size.height()}, name);
}

// Whether a JPEG or a PNG lacks its closing mark.
bool isCutOff(std::string_view bytes)
{
    if (bytes.starts_with(pngSignature))
        return bytes.rfind("IEND") == std::string_view::npos;
    // The segments before the picture are stepped over, as a thumbnail has a closing mark too.
    std::size_t at = jpegSignature.size();
    while (at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA')
        at += bytes[at + 1] == '\xFF' ? 1 : 2 + bigEndianAt(bytes.substr(at + 2, 2), 0);
    return bytes.find(jpegEnd, at) == std::string_view::npos;
}

cv::Mat laidOnWhite(const cv::Mat& bgra)
{
    cv::Mat bgr(bgra.size(), CV_8UC3);
    bgr.forEach<cv::Vec3b>([&](cv::Vec3b& pixel, const int* at) {
        const auto& clear = bgra.at<cv::Vec4b>(at);
        for (int channel = 0; channel < 3; ++channel)
            pixel[channel] = static_cast<std::uint8_t>(255 - ((255 - clear[channel]) * clear[3] + 127) / 255);
    });
    return bgr;
}

cv::Mat decode(const Path& path, bool isJpeg)
{
    try {
        // Only IMREAD_UNCHANGED keeps transparency, but it ignores a JPEG's orientation.
        return cv::imread(path.string(), isJpeg ? cv::IMREAD_ANYCOLOR : cv::IMREAD_UNCHANGED);
    } catch (const cv::Exception&) {
        return {};
    }
}

} // namespace

bool isImageName(const Path& path)
{
    constexpr std::array<std::string_view, 11> endings{".png",  ".jpg", ".jpeg", ".bmp", ".tif", ".tiff",
                                                       ".webp", ".ppm", ".pgm",  ".pbm", ".pnm"};
    return std::ranges::find(endings, lowerCase(path.extension().string())) != endings.end();
}

Image readImageFile(const Path& path, const SourceContext& context)
{
    const std::string name = inQuotes(path.string());
    const std::string start = readFile(path, 24);
    if (start.empty())
        throw CorruptFrame(fmt::format("{} is empty. Copy or download it again.", name));
    checkSizeInHeader(path, start, name);

    const bool isJpeg = start.starts_with(jpegSignature);
    const bool cutOff =
        (isJpeg || start.starts_with(pngSignature)) && isCutOff(readFile(path, std::size_t{1} << 30));
    const std::string cutOffMessage = fmt::format("{} is cut off. Copy or download it again.", name);
    if (cutOff && !isJpeg) // OpenCV gives what there is of a JPEG, but nothing of a PNG.
        throw CorruptFrame(cutOffMessage);
    cv::Mat pixels = decode(path, isJpeg);
    if (pixels.empty() || pixels.channels() == 2)
        throw CorruptFrame(
            fmt::format("{} is damaged, or is not an image. Check that it opens elsewhere.", name));
    checkFrameSize({pixels.cols, pixels.rows}, name);
    if (pixels.depth() != CV_8U)
        pixels.convertTo(pixels, CV_8U, pixels.depth() == CV_16U ? 255.0 / 65535 : 255.0);
    if (cutOff)
        context.notify(cutOffMessage);
    return context.pool.copyOf(asImageView(pixels.channels() == 4 ? laidOnWhite(pixels) : pixels));
}

Image decodeJpeg(std::span<const std::uint8_t> jpeg, const ImagePool& pool)
{
    // Not through OpenCV, which returns a picture however much of the data is missing.
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int status) {
        const std::string_view problem = status == 0 ? "" : tjGetErrorStr2(decoder.get());
        // Many webcams pad between segments, or misname their header, and lose nothing by it.
        const bool harmless = tjGetErrorCode(decoder.get()) == TJERR_WARNING &&
                              (problem.find("extraneous bytes") != std::string_view::npos ||
                               problem.find("JFIF") != std::string_view::npos);
        if (status != 0 && !harmless)
            throw CorruptFrame(fmt::format("A damaged JPEG frame was skipped: {}.", problem));
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int colours = 0;
    check(tjDecompressHeader3(decoder.get(), jpeg.data(), jpeg.size(), &width, &height, &subsampling,
                              &colours));

    // Only the first warning is reported, so a harmless one could hide a missing end.
    const std::string_view bytes(reinterpret_cast<const char*>(jpeg.data()), jpeg.size());
    if (std::min(width, height) < 1 || std::max(width, height) > maxFrameSide || isCutOff(bytes))
        throw CorruptFrame("A damaged JPEG frame was skipped: it is incomplete.");
    Image image = pool.acquire({width, height, PixelFormat::Bgr});
    check(tjDecompress2(decoder.get(), jpeg.data(), jpeg.size(), image.planes[0].data, width,
                        static_cast<int>(image.planes[0].pitch), height, TJPF_BGR, TJFLAG_LIMITSCANS));
    return image;
}

} // namespace kernelcam
