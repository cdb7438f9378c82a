#pragma once

#include "common/ffmpeg.h"
#include "record/recording_options.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace kernelcam {

// Turns pictures into packets, with no reordering and as little delay as the codec allows.
class VideoEncoder {
public:
    struct Request {
        Size size;
        bool grey = false;
        double fps = 30;
        Quality quality = Quality::Standard;
        bool live = true;
    };
    using Deliver = std::function<void(av::Packet)>;

    // Being listed does not mean that an encoder opens, so this tries each. Throws Error.
    explicit VideoEncoder(const Request& request);

    const AVCodecContext& context() const { return *context_; }
    std::string name() const;

    // This takes grey, BGR or BGRA.
    void encode(const cv::Mat& picture, double time, const Deliver& deliver);
    // This takes the I420 of a rendering for video.
    void encode(const ImageView& rendered, double time, const Deliver& deliver);
    void flush(const Deliver& deliver);

private:
    bool tryOpening(const char* codecName, const Request& request);
    void fill(const cv::Mat& picture);
    void send(double time, const Deliver& deliver);
    void drain(const Deliver& deliver);

    av::Codec context_;
    av::Picture frame_;
    av::Converter converter_;
    cv::Mat padded_;
    double lastKeyTime_ = 0;
};

} // namespace kernelcam
