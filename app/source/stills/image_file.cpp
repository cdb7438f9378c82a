#include "source/stills/image_file.h"

#include "base/png_reader.h"
#include "base/text.h"
#include "common/mat.h"
#include "source/jpeg.h"
#include "source/stills/colour_profile.h"
#include "source/stills/readers.h"
#include "source/video/picture_importer.h"
#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

struct ImageFormat {
    bool (*recognises)(std::string_view start);
    std::unique_ptr<ImageFile> (*read)(const Path&);
};

// FFmpeg has no animated WebP, few kinds of TIFF, no EXIF in PNG, and a JPEG decoder that rounds in its own
// way.
constexpr std::array<ImageFormat, 6> imageFormats{{
    {[](std::string_view start) { return start.starts_with(jpegStart); }, readWithLibjpeg},
    {[](std::string_view start) { return PngReader::recognises(start) && ffmpegFormatOf(start) != "apng"; },
     readWithLibpng},
    {[](std::string_view start) { return start.starts_with("II") || start.starts_with("MM"); },
     readWithLibtiff},
    {[](std::string_view start) { return start.starts_with("RIFF"); }, readWithLibwebp},
    {[](std::string_view start) { return start.size() > 8 && start.substr(4, 4) == "ftyp"; },
     readWithLibheif},
    // FFmpeg reads the rest, such as BMP, PNM, GIF and animated PNG.
    {[](std::string_view) { return true; }, readWithFfmpeg},
}};

// Returns the values that become 0 and 255.
Interval fullRangeOf(const Page& page)
{
    if (page.white > 0)
        return {0, page.white};
    switch (page.pixels.depth()) {
    case CV_8U: return {0, UINT8_MAX};
    case CV_8S: return {INT8_MIN, INT8_MAX};
    case CV_16U: return {0, UINT16_MAX};
    case CV_16S: return {INT16_MIN, INT16_MAX};
    case CV_32S: return {INT32_MIN, INT32_MAX};
    default: return {0, 1};
    }
}

cv::Mat withoutAlpha(const cv::Mat& pixels)
{
    std::vector<cv::Mat> channels;
    cv::split(pixels, channels);
    channels.pop_back();
    cv::Mat colours;
    cv::merge(channels, colours);
    return colours;
}

cv::Mat laidOnWhite(const cv::Mat& clear, bool isPremultiplied)
{
    cv::Mat solid = withoutAlpha(clear);
    const int channels = solid.channels();
    for (int y = 0; y < solid.rows; ++y) {
        for (int x = 0; x < solid.cols; ++x) {
            const int alpha = clear.ptr(y, x)[channels];
            for (std::uint8_t& value : std::span(solid.ptr(y, x), channels))
                value =
                    static_cast<std::uint8_t>(isPremultiplied ? std::min(255, value + 255 - alpha)
                                                              : 255 - ((255 - value) * alpha + 127) / 255);
        }
    }
    return solid;
}

} // namespace

ImageFile::ImageFile(const Path& path) : name_(inQuotes(path.string())) {}

Frame ImageFile::frame(std::size_t index, const SourceContext& context)
{
    Page read = page(index);
    read.pixels = inSrgb(read.pixels, read.profile);
    if (const int way = read.orientation; way >= 2 && way <= 8) {
        cv::Mat upright;
        Orientation{1, way >= 5, way == 2 || way == 3 || way == 6 || way == 7,
                    way == 3 || way == 4 || way == 7 || way == 8}
            .turn(read.pixels, upright);
        read.pixels = upright;
    }
    if (!read.damage.empty())
        context.lose(Loss::Concealed, 1,
                     fmt::format("{} {}. Copy or download it again.", name_, read.damage));

    const bool hasAlpha = read.pixels.channels() % 2 == 0;
    const auto [black, white] = fullRangeOf(read);
    cv::Mat bytes = read.pixels.depth() == CV_8U ? read.pixels : cv::Mat();
    Frame frame;
    if (read.pixels.depth() != CV_8U) {
        read.pixels.convertTo(bytes, CV_8U, 255 / (white - black), -255 * black / (white - black));
        frame.deep = std::make_shared<cv::Mat>(hasAlpha ? withoutAlpha(read.pixels) : read.pixels);
    }
    frame.image =
        context.pool.copyOf(asImageView(hasAlpha ? laidOnWhite(bytes, read.isPremultiplied) : bytes));
    return frame;
}

void ImageFile::checkSize(std::uint32_t width, std::uint32_t height) const
{
    const auto side = [](std::uint32_t length) {
        return static_cast<int>(std::min<std::uint32_t>(length, INT32_MAX));
    };
    checkFrameSize({side(width), side(height)}, name_);
}

void ImageFile::failAsDamaged() const
{
    throw Error(fmt::format("{} is damaged, or is not an image. Check that it opens elsewhere.", name_));
}

void ImageFile::failAsCutOff() const
{
    throw Error(fmt::format("{} is cut off. Copy or download it again.", name_));
}

bool isImageName(const Path& path)
{
    constexpr auto endings = std::to_array<std::string_view>(
        {".png",  ".apng", ".jpg",  ".jpeg", ".jpe", ".jfif", ".bmp", ".tif", ".tiff", ".webp", ".heic",
         ".heif", ".hif",  ".avif", ".gif",  ".jp2", ".qoi",  ".ppm", ".pgm", ".pbm",  ".pnm",  ".pam"});
    return contains(endings, lowerCase(path.extension().string()));
}

bool opensAsStill(const Path& path)
{
    const std::string ending = lowerCase(path.extension().string());
    if (ending == ".avif") {
        checkReadable(path);
        return !readFile(path, 12).ends_with("ftypavis");
    }
    return isImageName(path) && ending != ".gif";
}

std::unique_ptr<ImageFile> openImageFile(const Path& path)
{
    checkReadable(path);
    const std::string start = readFile(path, 1 << 16);
    return std::ranges::find_if(imageFormats,
                                [&](const ImageFormat& format) { return format.recognises(start); })
        ->read(path);
}

std::string readWholeImage(const Path& path)
{
    return readFile(path, std::size_t{1} << 30);
}

int orientationIn(std::string_view bytes)
{
    constexpr std::string_view mark("Exif\0\0", 6);
    const bool isMarked = bytes.starts_with(jpegStart) || bytes.starts_with(mark);
    const std::string block = std::string(isMarked ? "" : mark).append(bytes.substr(0, 1 << 20));
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
        exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    return entry != nullptr && entry->size >= 2
               ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
               : 1;
}

} // namespace kernelcam
