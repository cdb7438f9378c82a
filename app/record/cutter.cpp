#include "record/cutter.h"

#include "record/output_names.h"

namespace kernelcam {

std::size_t bytesHeldBy(const Result& result)
{
    const Image& frame = result.frame.image;
    std::size_t bytes = frame.isCompressed() ? frame.jpeg->size() : frame ? paddedByteCount(frame.layout) : 0;
    for (const Rendered& rendered : result.rendered)
        bytes += paddedByteCount(rendered.image.layout);
    for (const ViewImage& view : result.output.views)
        bytes += view.image.buffer == result.frame.image.buffer ? 0 : paddedByteCount(view.image.layout);
    return bytes;
}

Cutter::Cutter(const RecordingOptions& options)
    : when_(options.when), pad_(options.pad),
      hasFilePerClip_(isVideo(outputFormatOf(options)) && seriesOf(options)), isCut_(!when_.empty()),
      offset_(options.start)
{
}

bool Cutter::hasRows(const Result& result) const
{
    const Table* table = result.output.tableOf(when_.substr(0, when_.find('.')));
    return table != nullptr && table->rowCount() > 0;
}

std::deque<Cutter::Cue> Cutter::admit(const SharedResult& result, double time,
                                      std::shared_ptr<const SoundPackets> voice)
{
    if (when_.empty() || hasRows(*result))
        lastEvent_ = time;
    const bool isWanted = lastEvent_ && time <= *lastEvent_ + pad_ + instant;

    // Two events whose margins meet are one clip, so a clip ends only once a frame after it has been
    // discarded. This limits the memory of the frames that wait.
    constexpr std::size_t mostBytes = std::size_t{2} << 30;
    const auto isTooEarly = [&](const Cue& cue) { return cue.time + instant < time - pad_; };
    while (!heldBack_.empty() &&
           (isTooEarly(heldBack_.front()) || heldBack_.size() * bytesHeldBy(*result) > mostBytes)) {
        isShortOfMemory_ = isShortOfMemory_ || !isTooEarly(heldBack_.front());
        heldBack_.pop_front();
        isCut_ = true;
    }
    heldBack_.push_back({.result = result, .time = time, .voice = std::move(voice)});
    if (!isWanted)
        return {};

    if (std::exchange(isCut_, false)) {
        offset_ = heldBack_.front().time - (hasFilePerClip_ ? 0 : end_);
        heldBack_.front().startsClip = hasFilePerClip_;
    }
    for (Cue& cue : heldBack_)
        cue.time -= offset_;
    end_ = heldBack_.back().time + result->frame.duration;
    return std::exchange(heldBack_, {});
}

} // namespace kernelcam
