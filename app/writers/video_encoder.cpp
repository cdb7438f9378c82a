#include "writers/video_encoder.h"

#include "base/error.h"
#include "common/mat.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include <thread>

namespace kernelcam {
namespace {

constexpr int ticksPerSecond = 90000;
constexpr double keyFrameSeconds = 2;

const char* x264Preset(bool live)
{
    const unsigned cores = std::thread::hardware_concurrency();
    if (!live || cores >= 8)
        return "veryfast";
    return cores >= 4 ? "superfast" : "ultrafast";
}

void describeLossy(AVCodecContext& context, const VideoEncoder::Request& request, av::Options& options)
{
    // Every player takes 4:2:0 with even sides, and tags that match the conversion.
    context.width = roundUp(request.size.width, 2);
    context.height = roundUp(request.size.height, 2);
    context.pix_fmt = AV_PIX_FMT_YUV420P;
    context.colorspace = AVCOL_SPC_BT709;
    context.color_primaries = AVCOL_PRI_BT709;
    context.color_trc = AVCOL_TRC_BT709;
    context.color_range = AVCOL_RANGE_MPEG;
    context.gop_size = 600; // Key frames are forced by time, since the rate may vary.

    const auto level = static_cast<int>(request.quality);
    const std::string_view name = context.codec->name;
    const std::string quantiser = std::to_string(28 - 5 * level);
    context.bit_rate = 0;
    if (name == "libx264") {
        options.set("preset", x264Preset(request.live));
        options.set("tune", "zerolatency");
        options.set("crf", quantiser);
        options.set("forced-idr", "1");
    } else if (name == "h264_nvenc") {
        options.set("rc", "vbr");
        options.set("cq", quantiser);
        options.set("delay", "0");
        options.set("forced-idr", "1");
    } else {
        const double bitsPerPixel = 0.07 * (1 << level);
        context.bit_rate = std::llround(bitsPerPixel * context.width * context.height * request.fps) + 100000;
    }
}

void describeLossless(AVCodecContext& context, const VideoEncoder::Request& request, av::Options& options)
{
    const bool ffv1 = context.codec_id == AV_CODEC_ID_FFV1;
    context.width = request.size.width;
    context.height = request.size.height;
    context.pix_fmt = ffv1 ? AV_PIX_FMT_BGR0 : AV_PIX_FMT_GBRP;
    if (request.grey)
        context.pix_fmt = AV_PIX_FMT_GRAY8;
    context.color_range = AVCOL_RANGE_JPEG;
    context.gop_size = 1;
    if (ffv1) // Version 3 has slices, and so threads, but a tiny picture has no room for them.
        options.set("level", std::min(context.width, context.height) >= 64 ? "3" : "1");
    context.thread_type = FF_THREAD_SLICE;
}

} // namespace

VideoEncoder::VideoEncoder(const Request& request)
{
    std::vector<const char*> candidates{"h264_nvenc", "libx264", "libopenh264"};
    if (request.quality == Quality::Lossless) // FFV1 is smaller, and too slow for live pictures.
        candidates = {request.live && std::min(request.size.width, request.size.height) >= 16 ? "ffvhuff"
                                                                                              : "ffv1"};
    if (!std::ranges::any_of(candidates, [&](const char* name) { return tryOpening(name, request); })) {
        throw Error(fmt::format(
            "No encoder opens for {}x{} video. Install an FFmpeg with x264, or choose another quality.",
            request.size.width, request.size.height));
    }
    frame_ = av::allocatePicture({context_->width, context_->height}, context_->pix_fmt);
    frame_->colorspace = context_->colorspace;
    frame_->color_range = context_->color_range;
    frame_->pts = -1;
}

bool VideoEncoder::tryOpening(const char* codecName, const Request& request)
{
    const AVCodec* codec = avcodec_find_encoder_by_name(codecName);
    if (codec == nullptr)
        return false;
    context_.reset(avcodec_alloc_context3(codec));
    context_->time_base = {1, ticksPerSecond};
    context_->framerate = av_d2q(request.fps, 100000);
    context_->sample_aspect_ratio = {1, 1};
    context_->max_b_frames = 0;
    context_->thread_count = av::codecThreads();
    context_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av::Options options;
    (request.quality == Quality::Lossless ? describeLossless : describeLossy)(*context_, request, options);
    return avcodec_open2(context_.get(), codec, options.get()) >= 0;
}

std::string VideoEncoder::name() const
{
    const std::string_view name = context_->codec->name;
    if (context_->codec_id != AV_CODEC_ID_H264)
        return fmt::format("lossless ({})", name);
    return name == "h264_nvenc" ? "H.264 (NVENC)" : fmt::format("H.264 ({}, software)", name);
}

void VideoEncoder::fill(const cv::Mat& picture)
{
    av::check(av_frame_make_writable(frame_.get()), "encode a frame");
    const auto plane = [this](int index, int channels = 1) {
        return cv::Mat(frame_->height, frame_->width, CV_8UC(channels), frame_->data[index],
                       frame_->linesize[index]);
    };
    if (frame_->format != AV_PIX_FMT_YUV420P) { // For lossless video, the bytes are only moved.
        std::vector<cv::Mat> planes{plane(0, frame_->format == AV_PIX_FMT_BGR0 ? 4 : 1)};
        const int step = picture.channels() == 1 ? 0 : 1;
        std::vector fromTo{0, 0, step, 1, 2 * step, 2};
        if (frame_->format == AV_PIX_FMT_GRAY8) {
            fromTo.resize(2);
        } else if (frame_->format == AV_PIX_FMT_GBRP) {
            planes = {plane(1), plane(0), plane(2)};
        }
        cv::mixChannels(picture, planes, fromTo);
        return;
    }

    const bool odd = picture.cols != frame_->width || picture.rows != frame_->height;
    if (odd) {
        cv::copyMakeBorder(picture, padded_, 0, frame_->height - picture.rows, 0,
                           frame_->width - picture.cols, cv::BORDER_REPLICATE);
    }
    converter_.convert(*av::borrow(asImageView(odd ? padded_ : picture)), *frame_);
}

void VideoEncoder::encode(const cv::Mat& picture, double time, const Deliver& deliver)
{
    fill(picture);
    send(time, deliver);
}

void VideoEncoder::encode(const ImageView& rendered, double time, const Deliver& deliver)
{
    av::check(av_frame_make_writable(frame_.get()), "encode a frame");
    ImageView planes{rendered.layout};
    for (int plane = 0; plane < 3; ++plane)
        planes.planes[plane] = {frame_->data[plane], frame_->linesize[plane]};
    copyPixels(rendered, planes);
    send(time, deliver);
}

void VideoEncoder::send(double time, const Deliver& deliver)
{
    frame_->pts = std::max<std::int64_t>(std::llround(time * ticksPerSecond), frame_->pts + 1);
    const bool key = time - lastKeyTime_ >= keyFrameSeconds;
    frame_->pict_type = key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    if (key)
        lastKeyTime_ = time;
    av::check(avcodec_send_frame(context_.get(), frame_.get()), "encode a frame");
    drain(deliver);
}

void VideoEncoder::flush(const Deliver& deliver)
{
    av::check(avcodec_send_frame(context_.get(), nullptr), "finish encoding");
    drain(deliver);
}

void VideoEncoder::drain(const Deliver& deliver)
{
    while (true) {
        av::Packet packet(av_packet_alloc());
        const int code = avcodec_receive_packet(context_.get(), packet.get());
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
            return;
        av::check(code, "encode a frame");
        deliver(std::move(packet));
    }
}

} // namespace kernelcam
