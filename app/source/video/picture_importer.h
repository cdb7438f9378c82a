#pragma once

#include "common/ffmpeg.h"
#include "source/source.h"
#include "source/video/tone_mapper.h"

namespace kernelcam {

// Says how a stored picture is meant to be shown. The steps apply in this order.
struct Orientation {
    double pixelAspect = 1;
    bool transposed = false;
    bool flippedAcross = false;
    bool flippedDown = false;

    // Applies all but the aspect ratio. `to` is allocated, unless it has the right size and type already.
    bool isPlain() const { return !transposed && !flippedAcross && !flippedDown && pixelAspect == 1; }
    void turn(const cv::Mat& from, cv::Mat& to) const;
};

// Brings any of FFmpeg's pictures into the pool: upright, with square pixels and ordinary colour.
// A format that the engine reads is kept as it is, and deep grey keeps its own values too.
class PictureImporter {
public:
    Frame import(const AVFrame& picture, const Orientation& orientation, const ImagePool& pool);

private:
    Image imageOf(const AVFrame& picture, const Orientation& orientation, const ImagePool& pool);
    Image toBgr(const AVFrame& picture, Size size, const ImagePool& pool);

    av::Converter converter_;
    av::Picture deepPicture_;
    std::optional<ToneMapper> toneMapper_;
};

} // namespace kernelcam
