#include "base/text.h"
#include "writers/composer.h"
#include "writers/muxer.h"
#include "writers/video_encoder.h"

namespace kernelcam {
namespace {

// A view that its filter declares in colour, but that is grey for now, may turn to colour with any edit.
bool staysGrey(const WriterStart& start)
{
    const bool mayBeRetuned = start.options.live || start.first.frame.recorded;
    const Chain chain = start.first.chain.settled();
    const Views& views = start.options.views;
    return !views.empty() && std::ranges::all_of(views, [&](const std::string& view) {
        return chain.formatOf(view) == PixelFormat::Grey &&
               (!mayBeRetuned || chain.view(view).view->format == PixelFormat::Grey);
    });
}

class VideoWriter final : public Writer {
public:
    explicit VideoWriter(const WriterStart& start)
        : lose_(start.lose), name_(inQuotes(start.options.path.string())),
          greyViews_(staysGrey(start) ? start.options.views : Views()),
          composer_(start.first, start.options.views, videoCanvasLimitOf(start.options), start.options.burnIn,
                    start.options.canvas),
          encoder_({composer_.size(), !greyViews_.empty(), start.nominalFps(), start.options.quality,
                    start.options.live}),
          muxer_(start, encoder_.context())
    {
    }

    void write(const SharedResult& result, double time) override
    {
        const auto isInColour = [&](const std::string& view) {
            return (result->comparison ? result->picture(view).layout.format
                                       : result->chain.formatOf(view)) != PixelFormat::Grey;
        };
        if (std::ranges::any_of(greyViews_, isInColour))
            lose_(Loss::Colour, 1,
                  "A view has turned to colour, but " + name_ +
                      " began in grey, and stays grey. Start another recording to keep the colours.");
        if (composer_.rescales(*result))
            lose_(Loss::Rescaled, 1,
                  "The picture has changed its size, so it is rescaled to fit " + name_ +
                      ", which has one size. Numbered images or a take would keep its pixels.");
        if (result->isNewFrame && result->frame.sound)
            muxer_.addSound(*result->frame.sound, result->frame.time, time);
        if (result->rendered.empty() || result->stage)
            encoder_.encode(composer_.compose(*result), time, toMuxer_);
        else
            encoder_.encode(result->rendered.front().image, time, toMuxer_);
    }

    void addVoice(const SoundPackets& packets, double recordingTime, double time) override
    {
        muxer_.addSound(packets, recordingTime, time);
    }

    void finish(const Ending& ending) override
    {
        encoder_.flush(toMuxer_);
        muxer_.finish(ending);
    }

    std::uint64_t bytesWritten() const override { return muxer_.size(); }
    std::string encoderName() const override { return encoder_.name(); }

private:
    LossReporter lose_;
    std::string name_;
    Views greyViews_; // This is empty if the file is in colour.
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
