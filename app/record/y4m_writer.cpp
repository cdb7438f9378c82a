#include "common/ffmpeg.h"
#include "common/mat.h"
#include "record/composer.h"
#include "record/writer.h"
#include <fmt/format.h>

namespace kernelcam {
namespace {

// Writes YUV4MPEG to standard output. That is a header line, and then each frame's planes as they are.
class Y4mWriter final : public Writer {
public:
    explicit Y4mWriter(const WriterStart& start)
        : lose_(start.lose), fps_(start.nominalFps()),
          composer_(start.first, start.options.views, start.options.canvasLimit, start.options.burnIn)
    {
        // The format cannot name its colour matrix, and its readers assume BT.601.
        const bool isGrey = composer_.compose(start.first).channels() == 1;
        picture_ = av::allocatePicture(composer_.size(), isGrey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_YUV420P);
        picture_->colorspace = AVCOL_SPC_SMPTE170M;
        picture_->color_range = isGrey ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        const AVRational rate = av_d2q(fps_, 100000);
        send(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 {}\n", picture_->width, picture_->height, rate.num,
                         rate.den, isGrey ? "Cmono XCOLORRANGE=FULL" : "C420jpeg XCOLORRANGE=LIMITED"));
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

        std::string bytes = "FRAME\n";
        for (int plane = 0; plane < (picture_->format == AV_PIX_FMT_GRAY8 ? 1 : 3); ++plane) {
            const int step = plane == 0 ? 1 : 2;
            for (int y = 0; y < divideRoundingUp(picture_->height, step); ++y)
                bytes.append(reinterpret_cast<const char*>(picture_->data[plane]) +
                                 y * picture_->linesize[plane],
                             divideRoundingUp(picture_->width, step));
        }
        send(bytes);
    }

    void finish(const Ending& /*ending*/) override {}
    std::uint64_t bytesWritten() const override { return bytes_; }
    std::string encoderName() const override { return "YUV4MPEG"; }

private:
    void send(std::string_view bytes)
    {
        writeToStandardOutput(bytes);
        bytes_ += bytes.size();
    }

    LossReporter lose_;
    double fps_;
    Composer composer_;
    av::Converter converter_;
    av::Picture picture_;
    std::uint64_t count_ = 0;
    std::uint64_t bytes_ = 0;
};

} // namespace

std::unique_ptr<Writer> makeY4mWriter(const WriterStart& start)
{
    return std::make_unique<Y4mWriter>(start);
}

} // namespace kernelcam
