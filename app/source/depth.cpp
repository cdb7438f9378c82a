#include "source/depth.h"

#include "common/mat.h"
#include "filters/ingest/ingest.h"
#include <fmt/format.h>
#include <limits>
#include <opencv2/core.hpp>

namespace kernelcam {
namespace {

// A float picture may mark missing pixels as not a number, or as infinite.
Interval extremesOf(const cv::Mat& deep)
{
    const cv::Mat values = deep.reshape(1);
    cv::Mat isFinite;
    if (values.depth() >= CV_32F)
        isFinite = cv::abs(values) <= std::numeric_limits<float>::max();
    Interval extremes{};
    cv::minMaxLoc(values, &extremes.low, &extremes.high, nullptr, nullptr, isFinite);
    return extremes;
}

bool usesFullRange(const Chain& chain)
{
    return chain.frameStep().settings.value(inputRange) == defaultValue(inputRange);
}

} // namespace

void applyRange(Frame& frame, const Chain& chain, const ImagePool& pool)
{
    if (!frame.deep || usesFullRange(chain))
        return;
    const cv::Mat& deep = *frame.deep;
    const std::optional<Interval> given = parseRange(chain.frameStep().settings.text(inputRange));
    const auto [low, high] = given ? *given : extremesOf(deep);
    const double scale = high == low ? 0 : 255 / (high - low);
    frame.image =
        pool.acquire({deep.cols, deep.rows, deep.channels() == 1 ? PixelFormat::Grey : PixelFormat::Bgr});
    deep.convertTo(asMat(frame.image), CV_8U, scale, -low * scale);
}

std::string adviceOnDepth(const Frame& frame, const Chain& chain)
{
    if (!usesFullRange(chain))
        return {};
    const auto [low, high] = extremesOf(*frame.deep);
    const Interval shown = extremesOf(asMat(frame.image));
    const bool isClipped = frame.deep->depth() >= CV_32F && (low < -0.1 || high > 1.1);
    if (!isClipped && (shown.high - shown.low >= 64 || low == high))
        return {};
    return fmt::format("This source has more than 8 bits, and its values run from {0:g} to {1:g}, so little "
                       "of it shows. Set {2} to auto, or to a range such as {0:g}..{1:g}.",
                       low, high, inputRange.key);
}

} // namespace kernelcam
