#include "source/jpeg.h"

#include <algorithm>
#include <fmt/format.h>
#include <turbojpeg.h>

namespace kernelcam {

JpegExtent extentOfJpeg(std::string_view bytes)
{
    // The segments before the picture are stepped over, as a thumbnail has the same marks.
    const auto byteAt = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };
    std::size_t at = 2;
    while (at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA')
        at += bytes[at + 1] == '\xFF' ? 1 : 2 + (byteAt(at + 2) << 8 | byteAt(at + 3));
    if (at + 4 > bytes.size())
        return {JpegExtent::Kind::Unfinished};

    const std::size_t end = bytes.find("\xFF\xD9", at);
    if (bytes.substr(0, end).find(jpegStart, at) != std::string_view::npos)
        return {JpegExtent::Kind::Broken};
    return end == std::string_view::npos ? JpegExtent{JpegExtent::Kind::Unfinished}
                                         : JpegExtent{JpegExtent::Kind::Whole, end + 2};
}

bool isHarmlessJpegWarning(std::string_view warning)
{
    return warning.find("extraneous bytes") != std::string_view::npos ||
           warning.find("JFIF") != std::string_view::npos;
}

Image decodeJpeg(std::span<const std::uint8_t> jpeg, const ImagePool& pool)
{
    // Not through OpenCV, which returns a picture however much of the data is missing.
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int status) {
        const std::string_view problem = status == 0 ? "" : tjGetErrorStr2(decoder.get());
        if (status != 0 &&
            (tjGetErrorCode(decoder.get()) != TJERR_WARNING || !isHarmlessJpegWarning(problem)))
            throw CorruptFrame(fmt::format("A damaged JPEG frame was skipped: {}.", problem));
    };

    int width = 0;
    int height = 0;
    int subsampling = 0;
    int colours = 0;
    check(tjDecompressHeader3(decoder.get(), jpeg.data(), jpeg.size(), &width, &height, &subsampling,
                              &colours));
    // Only the first warning is reported, so a harmless one could hide a missing end.
    const JpegExtent extent = extentOfJpeg({reinterpret_cast<const char*>(jpeg.data()), jpeg.size()});
    if (std::min(width, height) < 1 || std::max(width, height) > maxFrameSide ||
        extent.kind != JpegExtent::Kind::Whole)
        throw CorruptFrame("A damaged JPEG frame was skipped: it is incomplete.");

    Image image = pool.acquire({width, height, PixelFormat::Bgr});
    check(tjDecompress2(decoder.get(), jpeg.data(), jpeg.size(), image.planes[0].data, width,
                        static_cast<int>(image.planes[0].pitch), height, TJPF_BGR, TJFLAG_LIMITSCANS));
    return image;
}

} // namespace kernelcam
