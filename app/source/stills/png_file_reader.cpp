#include "base/png_reader.h"
#include "source/stills/readers.h"

namespace kernelcam {
namespace {

class PngFile final : public ImageFile {
public:
    explicit PngFile(const Path& path) : ImageFile(path), bytes_(readWholeImage(path)) {}

private:
    Page page(std::size_t /*index*/) override
    {
        PngReader reader(bytes_);
        const auto run = [&](const std::function<void(png_structp, png_infop)>& calls) {
            if (!reader.attempt(calls))
                reader.ranOutOfBytes() ? failAsCutOff() : failAsDamaged();
        };

        png_uint_32 width = 0;
        png_uint_32 height = 0;
        run([&](png_structp png, png_infop info) {
            png_read_info(png, info);
            width = png_get_image_width(png, info);
            height = png_get_image_height(png, info);
        });
        checkSize(width, height);

        int type = 0;
        run([&](png_structp png, png_infop info) {
            png_set_expand(png);
            png_set_bgr(png);
            png_set_swap(png);
            png_set_interlace_handling(png);
            png_read_update_info(png, info);
            type =
                CV_MAKETYPE(png_get_bit_depth(png, info) == 16 ? CV_16U : CV_8U, png_get_channels(png, info));
        });

        Page page{cv::Mat(static_cast<int>(height), static_cast<int>(width), type)};
        std::vector<png_bytep> rows(height);
        for (int y = 0; y < page.pixels.rows; ++y)
            rows[y] = page.pixels.ptr(y);
        png_bytep exif = nullptr;
        png_uint_32 exifBytes = 0;
        png_charp profileName = nullptr;
        png_bytep profile = nullptr;
        png_uint_32 profileBytes = 0;
        int compression = 0;
        run([&](png_structp png, png_infop info) {
            png_read_image(png, rows.data());
            png_read_end(png, info);
            png_get_eXIf_1(png, info, &exifBytes, &exif);
            png_get_iCCP(png, info, &profileName, &compression, &profile, &profileBytes);
        });
        page.profile.assign(profile, profile + profileBytes);
        if (exif != nullptr)
            page.orientation = orientationIn({reinterpret_cast<const char*>(exif), exifBytes});
        return page;
    }

    std::string bytes_;
};

} // namespace

std::unique_ptr<ImageFile> readWithLibpng(const Path& path)
{
    return std::make_unique<PngFile>(path);
}

} // namespace kernelcam
