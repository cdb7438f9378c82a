#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "core/image_view.h"

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>

// These are owners and small helpers for FFmpeg's C objects.
namespace kernelcam::av {

struct Free {
    void operator()(AVCodecContext* context) const { avcodec_free_context(&context); }
    void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
    void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
    void operator()(AVIOContext* connection) const { avio_close(connection); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(SwsContext* context) const { sws_freeContext(context); }
};

using Codec = std::unique_ptr<AVCodecContext, Free>;
using Input = std::unique_ptr<AVFormatContext, Free>;
using Picture = std::unique_ptr<AVFrame, Free>;
using Packet = std::unique_ptr<AVPacket, Free>;

// Many demuxers and decoders mend or skip damage, and tell only their log. So a context whose `opaque` is set
// must point it at one of these, and each error that it logs is counted here.
struct Complaints {
    std::atomic<int> count = 0;
};

// Sends FFmpeg's errors to the project's log, and counts them.
void captureLog();

class Options {
public:
    Options(std::initializer_list<std::pair<const char*, std::string>> entries = {});
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;
    ~Options() { av_dict_free(&dictionary_); }

    void set(const char* key, const std::string& value) { av_dict_set(&dictionary_, key, value.c_str(), 0); }
    AVDictionary** get() { return &dictionary_; }

private:
    AVDictionary* dictionary_ = nullptr;
};

// Returns a value for a codec's thread_count. It is 1 if the CPU engine has one thread. Otherwise it is 0,
// which lets FFmpeg choose.
int codecThreads();

std::string errorText(int code);

// Returns the code unless it is an error, for which it throws Error: "Cannot <action>: <cause>."
int check(int code, std::string_view action);

Picture allocatePicture(Size size, AVPixelFormat format);
// The packet is a key frame, and holds a copy of the bytes.
Packet packetOf(std::span<const std::uint8_t> bytes);

// Returns the colour matrix that players assume for video that names none.
inline AVColorSpace usualMatrixFor(Size size)
{
    return std::int64_t{size.width} * size.height >= std::int64_t{1280} * 720 ? AVCOL_SPC_BT709
                                                                              : AVCOL_SPC_SMPTE170M;
}

// These wrap an image's pixels as an AVFrame, and the reverse for formats that the engine reads. Neither
// copies.
Picture borrow(const ImageView& image);
std::optional<ImageView> nativeView(const AVFrame& picture);

// Converts between two pictures' formats, sizes, matrices and ranges.
class Converter {
public:
    void convert(const AVFrame& from, AVFrame& to);

private:
    std::unique_ptr<SwsContext, Free> context_;
    std::array<int, 10> madeFor_{};
};

} // namespace kernelcam::av
