#include "source/frame_list_source.h"

namespace kernelcam {

namespace {

class FrameListSource final : public Source {
public:
    FrameListSource(std::deque<Frame> frames, ImagePool pool)
        : frames_(std::move(frames)), pool_(std::move(pool))
    {
        info_ = *frames_.front().source;
        info_.endless = info_.pacesItself = false;
        info_.isPipe = true;
    }

    std::optional<Frame> read() override
    {
        if (frames_.empty())
            return std::nullopt;
        Frame frame = std::move(frames_.front());
        frames_.pop_front();
        if (!frame.image.isCompressed())
            frame.image = pool_.copyOf(frame.image);

        // The time in which a live picture was frozen is left out.
        const double gap = frames_.empty() ? frame.duration : frames_.front().time - frame.time;
        frame.duration = gap > 0.5 + frame.duration ? frame.duration : gap;
        frame.time = std::exchange(time_, time_ + frame.duration);
        return frame;
    }

private:
    std::deque<Frame> frames_;
    ImagePool pool_;
    double time_ = 0;
};

} // namespace

SourceOpener openerForFrames(std::deque<Frame> frames)
{
    return [kept = std::make_shared<std::deque<Frame>>(std::move(frames))](const SourceContext& context) {
        return std::make_unique<FrameListSource>(std::move(*kept), context.pool);
    };
}

} // namespace kernelcam
