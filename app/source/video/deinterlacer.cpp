#include "source/video/deinterlacer.h"

#include <opencv2/core.hpp>

extern "C" {
#include <libavutil/imgutils.h>
}

namespace kernelcam {
namespace {

// Returns the first row of the later field, or nothing if the picture is progressive.
std::optional<int> laterFieldOf(const AVFrame& picture)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool hasFields = (picture.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool isTopFirst = (picture.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool hasFields = picture.interlaced_frame != 0;
    const bool isTopFirst = picture.top_field_first != 0;
#endif
    return hasFields ? std::optional(isTopFirst ? 1 : 0) : std::nullopt;
}

} // namespace

bool isInterlaced(const AVFrame& picture)
{
    return laterFieldOf(picture).has_value();
}

av::Picture deinterlaced(av::Picture picture)
{
    const std::optional<int> firstRow = laterFieldOf(*picture);
    const auto format = static_cast<AVPixelFormat>(picture->format);
    const AVPixFmtDescriptor& stored = *av_pix_fmt_desc_get(format);
    if (!firstRow || picture->height < 4 ||
        (stored.flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM)) != 0)
        return picture;

    // The decoder still predicts from its own copy.
    av::Picture whole = av::allocatePicture({picture->width, picture->height}, format);
    av::check(av_frame_copy(whole.get(), picture.get()), "deinterlace the picture");
    av::check(av_frame_copy_props(whole.get(), picture.get()), "deinterlace the picture");
    const int sampleBytes = stored.comp[0].depth > 8 ? 2 : 1;
    for (int plane = 0; plane < av_pix_fmt_count_planes(format); ++plane) {
        const int rows = AV_CEIL_RSHIFT(whole->height, plane == 1 || plane == 2 ? stored.log2_chroma_h : 0);
        const cv::Mat samples(rows, av_image_get_linesize(format, whole->width, plane) / sampleBytes,
                              sampleBytes == 2 ? CV_16U : CV_8U, whole->data[plane], whole->linesize[plane]);
        cv::Mat limit;
        for (int y = *firstRow; y < rows; y += 2) {
            const cv::Mat above = samples.row(y > 0 ? y - 1 : 1);
            const cv::Mat below = samples.row(y + 1 < rows ? y + 1 : y - 1);
            cv::Mat row = samples.row(y);
            cv::min(above, below, limit);
            cv::max(row, limit, row);
            cv::max(above, below, limit);
            cv::min(row, limit, row);
        }
    }
    return whole;
}

} // namespace kernelcam
