#pragma once

#include "source/video/connection.h"
#include "source/video/picture_importer.h"

#include <deque>

namespace kernelcam {

// Opens a file or a stream, and finds its video track. It throws as its Connection does.
class Demuxer {
public:
    explicit Demuxer(std::unique_ptr<Connection> connection);
    Demuxer(const std::string& location, bool isStream, const SourceContext& context)
        : Demuxer(std::make_unique<Connection>(location, isStream, context))
    {
    }
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;
    ~Demuxer() = default;

    const AVFormatContext& container() const { return *input_; }
    const AVStream& video() const { return *video_; }
    const std::string& quotedName() const { return name_; }
    SourceInfo describe() const;
    Orientation orientation(AVFrame& picture) const;

    // Reads the next packet of the video track, and returns false at the end. A live stream has no end, and
    // throws instead.
    bool read(AVPacket& packet);

    // From now on the other tracks' packets go to `take`. The file is read a little ahead of the picture, so
    // that they come in good time, and all of them come before the last of the video's.
    void passOtherPacketsTo(std::function<void(av::Packet)> take) { takeOther_ = std::move(take); }
    bool isAtEnd() const { return hasEnded_ && ahead_.empty(); }

    // Tells whether any of the next few packets passes the test. They are still there to be read afterwards.
    bool anyAhead(std::size_t count, const std::function<bool(const AVPacket&)>& test);

    // Seeks to a key frame, usually at or before the timestamp. Returns false if the container cannot seek.
    bool seek(std::int64_t timestamp);

    // Returns the rate at which slow motion or a time lapse was filmed, if the file says so.
    std::optional<double> captureRate() const;

    bool rateIsMeasured() const { return measuredFps_ > 0; }
    // Tells whether the demuxer has skipped something that it could not read.
    bool hasSkippedData() const { return complaints_.count > 0; }
    // At the end, these tell whether there should have been more, and how many seconds more, if that is
    // known.
    bool endedEarly() const;
    double secondsMissing() const;

private:
    void findVideo();
    void checkSizes() const;
    void measureRate();
    bool readAhead();
    void noteEnd(int code);

    std::unique_ptr<Connection> connection_;
    std::string name_;
    av::Complaints complaints_;
    av::Input input_;
    AVStream* video_ = nullptr;
    bool live_ = false;
    double measuredFps_ = 0;
    // These may be of any track, unless the other tracks' packets are passed on.
    std::deque<av::Packet> ahead_;
    std::function<void(av::Packet)> takeOther_;
    double latestEnd_ = 0; // This is in seconds, over all tracks.
    bool hasEnded_ = false;
    bool lastWasDamaged_ = false;
};

} // namespace kernelcam
