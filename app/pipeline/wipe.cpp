#include "pipeline/wipe.h"

#include "common/mat.h"
#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace kernelcam {
namespace {

Image wipeBetween(const Image& left, const Image& right, int column, const ImagePool& pool)
{
    if (left.buffer == right.buffer)
        return right;
    const Layout layout = left.layout.format == PixelFormat::Bgr ? left.layout : right.layout;
    Image wiped = pool.acquire(layout);
    for (const auto& [side, columns] :
         {std::pair{&left, cv::Range(0, column)}, {&right, cv::Range(column, layout.width)}}) {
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
    const auto column = static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * result.size().width));
    result.comparison->wipe = column;
    for (const std::string& view : result.visible) {
        if (const Image* pinned = result.output.pinned.find(view))
            result.comparison->wiped.push_back(
                {view, wipeBetween(*pinned, *result.output.find(view), column, pool)});
    }
}

} // namespace kernelcam
