#include "chain/dependencies.h"
#include "chain/sharing.h"
#include "common/mat.h"
#include "display/tiles.h"
#include "record/snapshot.h"
#include "source/jpeg.h"
#include "take/lossless_codec.h"
#include "writers/muxer.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

av::Codec describeJpegTrack(Size size)
{
    av::Codec context(avcodec_alloc_context3(nullptr));
    context->codec_type = AVMEDIA_TYPE_VIDEO;
    context->codec_id = AV_CODEC_ID_MJPEG;
    context->width = size.width;
    context->height = size.height;
    context->time_base = {1, 1000};
    return context;
}

// A replay must run the same steps, or they would learn from other frames.
Views hiddenViewsOf(const Result& result)
{
    Views hidden;
    for (const auto& [view, image] : result.output.views) {
        if (result.chain.view(view).view->isPicture() && !contains(result.visible, view) &&
            memoryBehind(result.chain, {view}) != Memory::None)
            hidden.push_back(view);
    }
    return hidden;
}

// Returns the call as a take holds it. Its pictures are named after their keys, and not after their files.
RecordedCall callToShare(const Result& result)
{
    RecordedCall call{{}, result.visible, Continuity::Repeat, hiddenViewsOf(result)};
    Views used = call.views;
    addMissing(used, call.hidden);
    for (const std::string& table : result.chain.tables()) {
        if (result.has(table))
            used.push_back(table);
    }
    call.chain =
        chainToShare(result.chain, used, [&](const Step& step, const Param& param, const std::string& path) {
            std::string name = "given:" + step.keyOf(param);
            call.pictures.byName[name] = result.pictures.find(path);
            return name;
        });
    for (const auto& [name, picture] : result.pictures.byName) {
        if (!namesPictureFile(name))
            call.pictures.byName.emplace(name, picture);
    }
    return call;
}

// A video track has one size and one codec. A frame that differs in either is stored whole beside its events,
// and ordinary players are given a stand-in.
class TakeWriter final : public Writer {
public:
    explicit TakeWriter(const WriterStart& start)
        : layout_(start.first.frame.image.layout),
          track_(start.first.frame.image.jpeg ? nullptr : std::make_unique<LosslessEncoder>(layout_)),
          muxer_(start, track_ ? track_->context() : *describeJpegTrack(layout_.size()))
    {
    }

    void write(const SharedResult& result, double time) override
    {
        const Frame& frame = result->frame;
        const bool again = last_ && last_->frame.image.buffer == frame.image.buffer &&
                           last_->frame.image.jpeg == frame.image.jpeg;
        const bool fits =
            frame.image.layout == layout_ && (frame.image.jpeg != nullptr) == (track_ == nullptr);
        if (!again) {
            coded_ = encode(frame, fits);
            standIn_ = fits ? TakeBytes{}
                            : encodeStandIn(frame.image.isCompressed() ? decodeJpeg(frame.image, pool_)
                                                                       : frame.image);
        }
        // The recorder repeats a picture that stands still, and a filter must not learn from it twice.
        RecordedCall call = callToShare(*result);
        call.timeScale = result->frame.timeScale;
        if (std::exchange(last_, result) != result) {
            call.continuity = result->continuity;
            call.restartedSteps = result->restartedSteps;
        }

        av::Packet packet = av::packetOf(fits ? coded_.data : standIn_);
        packet->pts = std::llround(time * 1000);
        attachEntry(*packet, count_++, call, coded_, fits, picturesOf(call, packet->pts));
        muxer_.write(std::move(packet));
    }

    void finish(const Ending& ending) override { muxer_.finish(ending); }
    std::uint64_t bytesWritten() const override { return muxer_.size(); }
    std::string encoderName() const override { return "take (" + coded_.codec + ")"; }

private:
    std::vector<StoredPicture> picturesOf(const RecordedCall& call, std::int64_t now)
    {
        std::vector<StoredPicture> listed;
        for (const auto& [name, picture] : call.pictures.byName) {
            if (!picture || !picture->bgr)
                continue;
            auto& [stored, storedAt] = pictures_[name];
            TakeBytes png;
            if (stored.lock() != picture) {
                stored = picture;
                storedAt = now;
                const std::string encoded = encodeImage(bgrAsQImage(picture->bgr), "png");
                png.assign(encoded.begin(), encoded.end());
            }
            listed.push_back({name, storedAt, std::move(png)});
        }
        return listed;
    }

    CodedFrame encode(const Frame& frame, bool fits)
    {
        if (frame.image.jpeg)
            return {frame.image.layout, "jpeg", {}, *frame.image.jpeg};
        if (fits)
            return track_->encode(frame.image);
        if (!other_ || other_->layout() != frame.image.layout)
            other_ = std::make_unique<LosslessEncoder>(frame.image.layout);
        return other_->encode(frame.image);
    }

    TakeBytes encodeStandIn(const Image& image)
    {
        const Rect place = arrangeTiles(1, image.layout.size(), layout_.size()).front();
        const Image fitted = pool_.acquire({place.size.width, place.size.height, PixelFormat::Bgr});
        fitter_.convert(*av::borrow(image), *av::borrow(fitted));
        const Image boxed = pool_.acquire({layout_.width, layout_.height, PixelFormat::Bgr});
        cv::Mat canvas = asMat(boxed);
        canvas = cv::Scalar::all(0);
        asMat(fitted).copyTo(canvas(cv::Rect(place.x, place.y, place.size.width, place.size.height)));
        if (!track_) {
            TakeBytes jpeg;
            cv::imencode(".jpg", canvas, jpeg);
            return jpeg;
        }
        const Image converted = pool_.acquire(layout_);
        formatter_.convert(*av::borrow(boxed), *av::borrow(converted));
        return track_->encode(converted).data;
    }

    Layout layout_;
    std::unique_ptr<LosslessEncoder> track_; // This is null for a track of JPEGs.
    std::unique_ptr<LosslessEncoder> other_;
    Muxer muxer_;
    ImagePool pool_;
    av::Converter fitter_;
    av::Converter formatter_;
    std::uint64_t count_ = 0;
    SharedResult last_;
    CodedFrame coded_;
    TakeBytes standIn_;
    std::map<std::string, std::pair<std::weak_ptr<const Picture>, std::int64_t>> pictures_;
};

} // namespace

std::unique_ptr<Writer> makeTakeWriter(const WriterStart& start)
{
    return std::make_unique<TakeWriter>(start);
}

} // namespace kernelcam
