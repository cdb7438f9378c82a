#include "common/log.h"
#include "source/stills/readers.h"
#include <array>
#include <cstdio>
#include <mutex>
#include <opencv2/imgproc.hpp>
#include <tiffio.h>

namespace kernelcam {
namespace {

// libtiff's own words help in a bug report, but the user gets ours.
void logFromLibtiff(const char* /*module*/, const char* format, va_list arguments)
{
    std::array<char, 512> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    logInfo(line.data());
}

// Samples of 10, 12 or 14 bits lie end to end, with the highest bit first.
void unpack(const std::uint8_t* packed, int bits, std::span<std::uint16_t> samples)
{
    std::uint32_t held = 0;
    int heldBits = 0;
    for (std::uint16_t& sample : samples) {
        for (; heldBits < bits; heldBits += 8)
            held = held << 8 | *packed++;
        heldBits -= bits;
        sample = static_cast<std::uint16_t>(held >> heldBits & ((1U << bits) - 1));
    }
}

class TiffFile final : public ImageFile {
public:
    explicit TiffFile(const Path& path) : ImageFile(path)
    {
        static std::once_flag handlersAreSet;
        std::call_once(handlersAreSet, [] {
            TIFFSetErrorHandler(logFromLibtiff);
            TIFFSetWarningHandler(nullptr);
        });
        // Without mapping, a file that shrinks meanwhile is an error and not a crash.
        tiff_.reset(TIFFOpen(path.c_str(), "rm"));
        if (!tiff_)
            failAsDamaged();

        // A thumbnail, or a smaller level of a pyramid, is no page.
        do {
            if (pages_.empty() ||
                (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
                pages_.push_back(TIFFCurrentDirOffset(tiff_.get()));
            isCutOff_ = TIFFLastDirectory(tiff_.get()) == 0;
        } while (TIFFReadDirectory(tiff_.get()) != 0);
        pageSeconds_.resize(pages_.size());
    }

private:
    template <typename Type> Type field(std::uint32_t tag) const
    {
        Type value{};
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    Page page(std::size_t index) override
    {
        if (TIFFSetSubDirectory(tiff_.get(), pages_[index]) == 0)
            failAsDamaged();
        checkSize(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        const cv::Size size(field<int>(TIFFTAG_IMAGEWIDTH), field<int>(TIFFTAG_IMAGELENGTH));
        const auto meaning = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
        const bool isDeep = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) > 8 && meaning <= PHOTOMETRIC_RGB;
        const auto orientation = field<std::uint16_t>(TIFFTAG_ORIENTATION);

        Page page = isDeep ? deepPage(size, meaning) : ordinaryPage(size, orientation);
        page.orientation = orientation;
        std::uint32_t profileBytes = 0;
        if (const char* profile = nullptr;
            TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &profileBytes, &profile) != 0)
            page.profile.assign(profile, profileBytes);
        if (isCutOff_ && index + 1 == pages_.size())
            page.damage = "is cut off, and its later pages are missing";
        return page;
    }

    // libtiff converts palettes, inks and YCbCr by itself. Asked for the file's own orientation, it turns
    // nothing.
    Page ordinaryPage(cv::Size size, int orientation)
    {
        cv::Mat pixels(size, CV_8UC4);
        if (TIFFReadRGBAImageOriented(tiff_.get(), size.width, size.height, pixels.ptr<std::uint32_t>(),
                                      orientation, 1) == 0)
            failAsDamaged();
        cv::cvtColor(pixels, pixels, cv::COLOR_RGBA2BGRA);
        // It multiplies colours by their alpha, but not greys.
        const bool isGrey = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK;
        return {.pixels = pixels, .isPremultiplied = !isGrey || alphaKind() == EXTRASAMPLE_ASSOCALPHA};
    }

    int alphaKind() const
    {
        std::uint16_t count = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetFieldDefaulted(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    }

    Page deepPage(cv::Size size, int meaning)
    {
        const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const int format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const int samples = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        const int colours = meaning == PHOTOMETRIC_RGB ? 3 : 1;
        int depth = format == SAMPLEFORMAT_INT ? CV_16S : CV_16U;
        if (format == SAMPLEFORMAT_IEEEFP)
            depth = bits == 16 ? CV_16F : bits == 32 ? CV_32F : CV_64F;
        else if (bits > 16)
            depth = CV_32S;
        if (samples < colours || samples > 4 || format > SAMPLEFORMAT_VOID ||
            (bits != 8 * CV_ELEM_SIZE1(depth) && (depth != CV_16U || bits > 16)))
            failAsDamaged();

        std::vector<cv::Mat> channels;
        if (field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
            cv::split(samplesOf(size, CV_MAKETYPE(depth, samples), 0, bits), channels);
        } else {
            for (int plane = 0; plane < samples; ++plane)
                channels.push_back(samplesOf(size, depth, plane, bits));
        }
        channels.resize(samples > colours && alphaKind() != EXTRASAMPLE_UNSPECIFIED ? colours + 1 : colours);
        std::swap(channels[0], channels[colours - 1]);

        Page page{.isPremultiplied = alphaKind() == EXTRASAMPLE_ASSOCALPHA};
        if (format != SAMPLEFORMAT_IEEEFP && format != SAMPLEFORMAT_INT)
            page.white = std::ldexp(1, bits) - 1;
        if (meaning == PHOTOMETRIC_MINISWHITE && depth == CV_16U)
            channels[0] = page.white - channels[0];
        cv::merge(channels, page.pixels);
        if (depth == CV_16F)
            page.pixels.convertTo(page.pixels, CV_32F);
        if (depth == CV_32S && page.white > 0) { // OpenCV has no unsigned type of that size.
            page.pixels.convertTo(page.pixels, CV_64F);
            cv::Mat values = page.pixels.reshape(1);
            cv::add(values, page.white + 1, values, values < 0);
        }
        return page;
    }

    // A strip is read as a tile that is as wide as the picture.
    cv::Mat samplesOf(cv::Size size, int type, int plane, int bits)
    {
        TIFF* tiff = tiff_.get();
        const bool isTiled = TIFFIsTiled(tiff) != 0;
        const std::uint32_t width = isTiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : size.width;
        const std::uint32_t height =
            isTiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                    : std::min<std::uint32_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height);
        checkSize(width, height);
        const tmsize_t pitch = isTiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
        std::vector<std::uint8_t> bytes(pitch * height);

        cv::Mat samples(size, type);
        for (std::uint32_t top = 0; top < static_cast<std::uint32_t>(size.height); top += height) {
            for (std::uint32_t left = 0; left < static_cast<std::uint32_t>(size.width); left += width) {
                const auto sample = static_cast<std::uint16_t>(plane);
                if ((isTiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, sample),
                                                   bytes.data(), std::ssize(bytes))
                             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, sample), bytes.data(),
                                                    std::ssize(bytes))) < 0)
                    failAsDamaged();
                cv::Mat part = samples(cv::Rect(static_cast<int>(left), static_cast<int>(top),
                                                static_cast<int>(width), static_cast<int>(height)) &
                                       cv::Rect({}, size));
                for (int y = 0; y < part.rows; ++y) {
                    if (bits % 8 == 0)
                        std::copy_n(&bytes[y * pitch], part.cols * part.elemSize(), part.ptr(y));
                    else
                        unpack(&bytes[y * pitch], bits,
                               {part.ptr<std::uint16_t>(y),
                                static_cast<std::size_t>(part.cols * part.channels())});
                }
            }
        }
        return samples;
    }

    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
    std::vector<std::uint64_t> pages_; // These are the pages' offsets in the file.
    bool isCutOff_ = false;
};

} // namespace

std::unique_ptr<ImageFile> readWithLibtiff(const Path& path)
{
    return std::make_unique<TiffFile>(path);
}

} // namespace kernelcam
