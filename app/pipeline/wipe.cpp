#include "pipeline/wipe.h"

#include "common/mat.h"
#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

namespace kernelcam {
namespace {

// If A's view has another size than B's, its pixels are repeated or left out, so that each shows a value that
// it has.
Image wipeBetween(Image left, const Image& right, int column, const ImagePool& pool)
{
    if (left.buffer == right.buffer)
        return right;
    if (const auto [width, height] = right.layout.size(); left.layout.size() != right.layout.size()) {
        const Image own = std::exchange(left, pool.acquire({width, height, left.layout.format}));
        cv::resize(asMat(own), asMat(left), {width, height}, 0, 0, cv::INTER_NEAREST_EXACT);
    }
    const Layout layout = left.layout.format == PixelFormat::Bgr ? left.layout : right.layout;
    Image wiped = pool.acquire(layout);
    for (const auto& [side, columns] : {std::pair<const Image*, cv::Range>{&left, cv::Range(0, column)},
                                        {&right, cv::Range(column, layout.width)}}) {
        if (columns.empty())
            continue;
        const cv::Mat part = asMat(wiped).colRange(columns);
        if (side->layout.format == layout.format)
            asMat(*side).colRange(columns).copyTo(part);
        else
            cv::cvtColor(asMat(*side).colRange(columns), part, cv::COLOR_GRAY2BGR);
    }
    return wiped;
}

} // namespace

void wipeViews(Result& result, double share, const ImagePool& pool)
{
    if (!result.comparison)
        return;
    Comparison& comparison = *result.comparison;
    comparison.wipe = std::clamp(share, 0.0, 1.0);
    for (const std::string& view : result.visible) {
        if (const Image* pinned = result.output.pinned.find(view)) {
            const Image& own = *result.output.find(view);
            comparison.wiped.push_back(
                {view, wipeBetween(*pinned, own, comparison.firstColumnOfB(own.layout.size()), pool)});
        }
    }
}

} // namespace kernelcam
