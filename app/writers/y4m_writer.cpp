#include "common/ffmpeg.h"
#include "common/mat.h"
#include "writers/composer.h"
#include "writers/writer.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

// Writes YUV4MPEG to standard output.
class Y4mWriter final : public Writer {
public:
    explicit Y4mWriter(const WriterStart& start)
        : lose_(start.lose), fps_(start.nominalFps()),
          composer_(start.first, start.options.views, start.options.canvasLimit, start.options.burnIn)
    {
        // The format cannot name its colour matrix, so it has the one that players assume.
        const bool isGrey = composer_.compose(start.first).channels() == 1;
        picture_ = av::allocatePicture(composer_.size(), isGrey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_YUV420P);
        picture_->colorspace = av::usualMatrixFor(composer_.size());
        picture_->color_range = isGrey ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;

        // This format's muxer takes whole pictures, wrapped in packets by an encoder that does nothing else.
        wrapper_.reset(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_WRAPPED_AVFRAME)));
        wrapper_->width = picture_->width;
        wrapper_->height = picture_->height;
        wrapper_->pix_fmt = static_cast<AVPixelFormat>(picture_->format);
        wrapper_->color_range = picture_->color_range;
        wrapper_->time_base = av_inv_q(av_d2q(fps_, 100000));
        av::check(avcodec_open2(wrapper_.get(), nullptr, nullptr), doing);
        AVFormatContext* container = nullptr;
        av::check(avformat_alloc_output_context2(&container, nullptr, "yuv4mpegpipe", nullptr), doing);
        container_.reset(container);
        AVStream* stream = avformat_new_stream(container, nullptr);
        stream->time_base = wrapper_->time_base;
        stream->sample_aspect_ratio = {1, 1};
        av::check(avcodec_parameters_from_context(stream->codecpar, wrapper_.get()), doing);
        send([&] { return avformat_write_header(container, nullptr); });
    }

    void write(const SharedResult& result, double time) override
    {
        if (std::abs(time - static_cast<double>(count_++) / fps_) > 0.5) {
            lose_(Loss::Retimed, 1,
                  fmt::format(
                      "YUV4MPEG has one rate, here {:.4g} fps, and the source does not keep to it. Write "
                      ".mkv or .mp4 to keep the times.",
                      fps_));
        }
        if (composer_.rescales(*result))
            lose_(Loss::Rescaled, 1,
                  "The picture has changed its size, so it is rescaled: YUV4MPEG has one size.");

        const cv::Mat composed = composer_.compose(*result);
        converter_.convert(*av::borrow(asImageView(composed)), *picture_);

        const av::Packet packet(av_packet_alloc());
        picture_->pts = static_cast<std::int64_t>(count_);
        av::check(avcodec_send_frame(wrapper_.get(), picture_.get()), doing);
        av::check(avcodec_receive_packet(wrapper_.get(), packet.get()), doing);
        send([&] { return av_write_frame(container_.get(), packet.get()); });
    }

    void finish(const Ending& /*ending*/) override {}
    std::uint64_t bytesWritten() const override { return bytes_; }
    std::string encoderName() const override { return "YUV4MPEG"; }

private:
    static constexpr std::string_view doing = "write YUV4MPEG";

    // The bytes pass through memory, so that a closed pipe gets the same message as for a table.
    void send(const std::function<int()>& mux)
    {
        av::check(avio_open_dyn_buf(&container_->pb), doing);
        const int code = mux();
        std::uint8_t* bytes = nullptr;
        const int count = avio_close_dyn_buf(std::exchange(container_->pb, nullptr), &bytes);
        const std::unique_ptr<void, decltype(&av_free)> owner(bytes, av_free);
        av::check(code, doing);
        writeToStandardOutput({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
        bytes_ += count;
    }

    LossReporter lose_;
    double fps_;
    Composer composer_;
    av::Converter converter_;
    av::Picture picture_;
    av::Codec wrapper_;
    std::unique_ptr<AVFormatContext, decltype(&avformat_free_context)> container_{nullptr,
                                                                                  avformat_free_context};
    std::uint64_t count_ = 0;
    std::uint64_t bytes_ = 0;
};

} // namespace

std::unique_ptr<Writer> makeY4mWriter(const WriterStart& start)
{
    return std::make_unique<Y4mWriter>(start);
}

} // namespace kernelcam
