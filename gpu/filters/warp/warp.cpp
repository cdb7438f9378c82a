#include "filters/warp/warp.h"

#include "base/error.h"
#include "base/text.h"
#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/warp/warp_pass.h"
#include "params/dimensions.h"

#include <algorithm>
#include <cmath>

namespace kernelcam {

std::string normaliseWarpSize(std::string_view typed)
{
    if (lowerCase(typed) == automaticValue)
        return std::string(automaticValue);
    const std::optional<RealSize> size = parseDimensions(typed);
    if (!size)
        throw UsageError("It needs a width and a height.");
    return formatDimensions(*size);
}

std::string warpDetail(const Settings& settings)
{
    return settings.text(warpSize) == automaticValue ? "" : ", " + settings.text(warpSize);
}

Geometry geometryOfWarped(const Settings& settings, const Geometry& input, const Pictures* /*pictures*/)
{
    const Polygon corners = parseQuadrilateral(settings.text(warpCorners));
    Geometry warped{{}, input.origin, Mapping::onto(corners).followedBy(input.toOrigin)};
    const std::optional<RealSize> asked = parseDimensions(settings.text(warpSize));
    if (asked && asked->unit.empty()) {
        warped.size = wholePixels(asked->width, asked->height);
        return warped;
    }

    const auto edge = [&](int from, int to) {
        return std::hypot((corners[to].x - corners[from].x) * input.size.width,
                          (corners[to].y - corners[from].y) * input.size.height);
    };
    double width = std::max(edge(0, 1), edge(3, 2));
    double height = std::max(edge(0, 3), edge(1, 2));
    if (asked) {
        const double pixelsInAUnit = std::max(width / asked->width, height / asked->height);
        width = pixelsInAUnit * asked->width;
        height = pixelsInAUnit * asked->height;
    }
    const double excess = std::max({1.0, width / maxFrameSide, height / maxFrameSide});
    warped.size = wholePixels(width / excess, height / excess);
    warped.realSize = asked;
    return warped;
}

Filter warpFilter()
{
    return {
        .name = "warp",
        .title = "Warp",
        .group = "Shape",
        .help = "Straightens a page or a board that is seen at a slant.",
        .passes = {{
            .title = "Warp",
            .reads = {&warpInput},
            .params = {&warpCorners, &warpSize},
            .views = {&warpView},
            .explain = [](const Probe& probe) { return explainResampling(probe, warpView); },
            .makeCpuPass = onCpu<WarpPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<WarpPass>),
        }},
    };
}

} // namespace kernelcam
