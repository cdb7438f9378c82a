#include "source/stills/readers.h"
#include <webp/demux.h>

namespace kernelcam {
namespace {

class WebpFile final : public ImageFile {
public:
    explicit WebpFile(const Path& path) : ImageFile(path), bytes_(readWholeImage(path))
    {
        const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size()};
        if (WebPGetInfo(data.bytes, data.size, &size_.width, &size_.height) == 0)
            failAsDamaged();
        checkSize(size_.width, size_.height);

        WebPAnimDecoderOptions options{};
        if (WebPAnimDecoderOptionsInit(&options) != 0) {
            options.color_mode = MODE_BGRA;
            decoder_.reset(WebPAnimDecoderNew(&data, &options));
        }
        if (!decoder_)
            failAsDamaged();

        const WebPDemuxer* parts = WebPAnimDecoderGetDemuxer(decoder_.get());
        pageSeconds_.clear();
        for (WebPIterator frame;
             WebPDemuxGetFrame(parts, static_cast<int>(pageSeconds_.size()) + 1, &frame) != 0;)
            pageSeconds_.push_back(frame.duration / 1000.0);
        if (WebPChunkIterator exif; WebPDemuxGetChunk(parts, "EXIF", 1, &exif) != 0)
            orientation_ = orientationIn({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
        if (WebPChunkIterator icc; WebPDemuxGetChunk(parts, "ICCP", 1, &icc) != 0)
            profile_.assign(icc.chunk.bytes, icc.chunk.bytes + icc.chunk.size);
    }

private:
    // Each frame is drawn over the last, so going back means starting again.
    Page page(std::size_t index) override
    {
        if (index < next_) {
            WebPAnimDecoderReset(decoder_.get());
            next_ = 0;
        }
        std::uint8_t* canvas = nullptr;
        for (int endMs = 0; next_ <= index; ++next_) {
            if (WebPAnimDecoderGetNext(decoder_.get(), &canvas, &endMs) == 0)
                failAsDamaged();
        }
        return {.pixels = cv::Mat(size_.height, size_.width, CV_8UC4, canvas),
                .orientation = orientation_,
                .profile = profile_};
    }

    std::string bytes_;
    Size size_;
    std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder_{nullptr,
                                                                                WebPAnimDecoderDelete};
    int orientation_ = 1;
    std::string profile_;
    std::size_t next_ = 0;
};

} // namespace

std::unique_ptr<ImageFile> readWithLibwebp(const Path& path)
{
    return std::make_unique<WebpFile>(path);
}

} // namespace kernelcam
