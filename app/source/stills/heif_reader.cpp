#include "common/mat.h"
#include "source/stills/colour_profile.h"
#include "source/stills/readers.h"
#include "source/video/tone_mapper.h"
#include <libheif/heif.h>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

// Reads HEIC and AVIF. libheif joins the tiles, and applies the turns, mirrors and crops.
class HeifFile final : public ImageFile {
public:
    explicit HeifFile(const Path& path) : ImageFile(path), bytes_(readWholeImage(path))
    {
        check(heif_context_read_from_memory_without_copy(context_.get(), bytes_.data(), bytes_.size(),
                                                         nullptr));
        pictures_.resize(heif_context_get_number_of_top_level_images(context_.get()));
        if (pictures_.empty())
            failAsDamaged();
        heif_context_get_list_of_top_level_image_IDs(context_.get(), pictures_.data(),
                                                     static_cast<int>(pictures_.size()));
        pageSeconds_.resize(pictures_.size());
    }

private:
    void check(const heif_error& error) const
    {
        if (error.code != heif_error_Ok)
            failAsDamaged();
    }

    Page page(std::size_t index) override
    {
        heif_image_handle* handle = nullptr;
        check(heif_context_get_image_handle(context_.get(), pictures_[index], &handle));
        const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handleOwner(
            handle, heif_image_handle_release);
        checkSize(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));

        const bool isDeep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
        const bool hasAlpha = heif_image_handle_has_alpha_channel(handle) != 0;
        const heif_chroma layout =
            isDeep ? (hasAlpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
                   : (hasAlpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
        heif_image* image = nullptr;
        check(heif_decode_image(handle, &image, heif_colorspace_RGB, layout, nullptr));
        const std::unique_ptr<heif_image, decltype(&heif_image_release)> imageOwner(image,
                                                                                    heif_image_release);

        int pitch = 0;
        std::uint8_t* pixels = heif_image_get_plane(image, heif_channel_interleaved, &pitch);
        const cv::Mat rgb(heif_image_get_height(image, heif_channel_interleaved),
                          heif_image_get_width(image, heif_channel_interleaved),
                          CV_MAKETYPE(isDeep ? CV_16U : CV_8U, hasAlpha ? 4 : 3), pixels, pitch);
        Page page{.isPremultiplied = heif_image_handle_is_premultiplied_alpha(handle) != 0};
        cv::cvtColor(rgb, page.pixels, hasAlpha ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
        if (isDeep)
            page.pixels *=
                65535.0 / ((1 << heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved)) - 1);
        readColours(*handle, page);
        return page;
    }

    // A file describes its colours by an ICC profile, or else by the code numbers that video uses.
    void readColours(const heif_image_handle& handle, Page& page) const
    {
        page.profile.resize(heif_image_handle_get_raw_color_profile_size(&handle));
        if (!page.profile.empty()) {
            check(heif_image_handle_get_raw_color_profile(&handle, page.profile.data()));
            return;
        }
        heif_color_profile_nclx* codes = nullptr;
        if (heif_image_handle_get_nclx_color_profile(&handle, &codes).code != heif_error_Ok)
            return;
        const std::unique_ptr<heif_color_profile_nclx, decltype(&heif_nclx_color_profile_free)> owner(
            codes, heif_nclx_color_profile_free);
        const av::Picture deep(av_frame_alloc());
        deep->color_primaries = static_cast<AVColorPrimaries>(codes->color_primaries);
        deep->color_trc = static_cast<AVColorTransferCharacteristic>(codes->transfer_characteristics);
        if (ToneMapper::isNeededFor(*deep) && page.pixels.type() == CV_16UC3) {
            deep->data[0] = page.pixels.data;
            deep->linesize[0] = static_cast<int>(page.pixels.step[0]);
            const cv::Mat mapped(page.pixels.size(), CV_8UC3);
            ToneMapper(*deep).map(*deep, asImageView(mapped));
            page.pixels = mapped;
        } else if (deep->color_primaries >= AVCOL_PRI_BT2020) {
            page.profile =
                profileOfPrimaries({{{codes->color_primary_red_x, codes->color_primary_red_y},
                                     {codes->color_primary_green_x, codes->color_primary_green_y},
                                     {codes->color_primary_blue_x, codes->color_primary_blue_y},
                                     {codes->color_primary_white_x, codes->color_primary_white_y}}});
        }
    }

    std::string bytes_;
    std::unique_ptr<heif_context, decltype(&heif_context_free)> context_{heif_context_alloc(),
                                                                         heif_context_free};
    std::vector<heif_item_id> pictures_;
};

} // namespace

std::unique_ptr<ImageFile> readWithLibheif(const Path& path)
{
    return std::make_unique<HeifFile>(path);
}

} // namespace kernelcam
