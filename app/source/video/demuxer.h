#pragma once

#include "common/ffmpeg.h"
#include "source/source.h"
#include "source/video/picture_importer.h"

namespace kernelcam {

// A file or a stream, opened, with its video track found. Every wait ends at a stop request, and a
// stream's also at a time limit. Throws Error, or SourceUnavailable for a stream.
class Demuxer {
public:
    Demuxer(const std::string& location, bool isStream, const SourceContext& context);
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;
    ~Demuxer() = default;

    const AVFormatContext& container() const { return *input_; }
    const AVStream& video() const { return *video_; }
    const std::string& quotedName() const { return name_; }
    SourceInfo describe() const;
    Posture posture(AVFrame& picture) const;

    // The next packet of the video track; false at the end. A live stream has none, and throws.
    bool read(AVPacket& packet);

    // To a key frame, as a rule at or before the timestamp. False if the container cannot.
    bool seek(std::int64_t timestamp);

    // At the end: whether there should have been more.
    bool endedEarly() const;

private:
    static int shouldGiveUp(void* self);
    void allowTime();
    void findVideo();
    void checkSizes() const;
    [[noreturn]] void fail(int code) const;

    std::string name_;
    std::string safeLocation_;
    bool isStream_;
    bool live_ = false;
    std::stop_token stop_;
    SharedClock clock_;
    TimePoint deadline_ = TimePoint::max();
    av::Input input_;
    AVStream* video_ = nullptr;
    double latestEnd_ = 0; // In seconds, over all tracks.
    bool lastWasDamaged_ = false;
};

} // namespace kernelcam
