#include "record/composer.h"
#include "record/muxer.h"
#include "record/video_encoder.h"

namespace kernelcam {
namespace {

Size canvasLimitOf(const RecordingOptions& options)
{
    const bool asGiven = options.canvasLimit.width > 0 || options.quality == Quality::Lossless;
    return asGiven ? options.canvasLimit : Size{1920, 1080};
}

bool staysGrey(const WriterStart& start)
{
    const bool mayBeRetuned = start.options.live || start.first.frame.recorded;
    const Views& views = start.options.views;
    return !views.empty() && std::ranges::all_of(views, [&](const View* view) {
        return (mayBeRetuned ? view->format : view->formatUnder(*start.first.settings)) == PixelFormat::Grey;
    });
}

class VideoWriter final : public Writer {
public:
    explicit VideoWriter(const WriterStart& start)
        : composer_(start.first, start.options.views, canvasLimitOf(start.options), start.options.burnIn),
          encoder_({composer_.size(), staysGrey(start), start.nominalFps(), start.options.quality,
                    start.options.live}),
          muxer_(start, encoder_.context())
    {
    }

    void write(const SharedResult& result, double time) override
    {
        encoder_.encode(composer_.compose(*result), time, toMuxer_);
    }

    void finish(const Ending& ending) override
    {
        encoder_.flush(toMuxer_);
        muxer_.finish(ending);
    }

    std::uint64_t bytesWritten() const override { return muxer_.size(); }
    std::string encoderName() const override { return encoder_.name(); }

private:
    Composer composer_;
    VideoEncoder encoder_;
    Muxer muxer_;
    VideoEncoder::Deliver toMuxer_ = [this](av::Packet packet) { muxer_.write(std::move(packet)); };
};

} // namespace

std::unique_ptr<Writer> makeVideoWriter(const WriterStart& start)
{
    return std::make_unique<VideoWriter>(start);
}

} // namespace kernelcam
