#include "filters/region/region.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/masks/bit_mask.h"
#include "filters/region/region_pass.h"
#include "params/shapes.h"
#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace kernelcam {
namespace {

bool ignoresPolygons(const Settings& settings)
{
    return settings.choice<int>(regionMode) == 1 || settings.text(regionPolygons).empty();
}

Explanation explainRegion(const Probe& probe)
{
    const auto holdsIt = [&](const Polygon& polygon) {
        const std::vector<int> columns =
            crossingsOf(polygon, probe.at.y, probe.size.width, probe.size.height);
        return (std::ranges::upper_bound(columns, probe.at.x) - columns.begin()) % 2 == 1;
    };
    const bool isInside = std::ranges::any_of(parsePolygons(probe.settings.text(regionPolygons)), holdsIt);
    const bool isKept = isInside != ignoresPolygons(probe.settings);
    return {{},
            {isInside ? "in a polygon" : "in no polygon", isKept ? "is kept" : "is ignored",
             probe.resultLine(isKept ? probe.level() : 0)}};
}

std::string regionPython(const Settings& settings)
{
    std::string polygons;
    for (const Polygon& polygon : parsePolygons(settings.text(regionPolygons))) {
        polygons += polygons.empty() ? "[" : ", [";
        for (const Corner& corner : polygon)
            polygons +=
                fmt::format("{}({}, {})", &corner == &polygon.front() ? "" : ", ", corner.x, corner.y);
        polygons += ']';
    }
    return fmt::format(R"(ys, xs = np.indices($in.shape[:2]) + 0.5
covered = np.zeros(xs.shape, bool)
for polygon in [{}]:
    corners = np.array(polygon) * xs.shape[::-1]
    inside = np.zeros(xs.shape, bool)
    for (x0, y0), (x1, y1) in zip(np.roll(corners, 1, axis=0), corners):
        if y0 != y1:
            inside ^= ((y0 <= ys) != (y1 <= ys)) & (xs < x0 + (ys - y0) * (x1 - x0) / (y1 - y0))
    covered |= inside
$out = cv2.copyTo($in, ({}covered).astype(np.uint8)))",
                       polygons, ignoresPolygons(settings) ? "~" : "");
}

} // namespace

std::vector<std::uint32_t> keptPixels(const Settings& settings, Size size)
{
    std::vector<Word> words(BitMask{nullptr, size}.byteCount() / sizeof(Word));
    const BitMask mask{words.data(), size};
    for (const Polygon& polygon : parsePolygons(settings.text(regionPolygons))) {
        for (int y = 0; y < size.height; ++y) {
            const std::vector<int> columns = crossingsOf(polygon, y, size.width, size.height);
            for (std::size_t i = 0; i < columns.size(); i += 2)
                mask.fill({columns[i], y}, {columns[i + 1] - 1, y});
        }
    }
    if (ignoresPolygons(settings))
        std::ranges::transform(words, words.begin(), std::bit_not());
    return words;
}

Filter regionFilter()
{
    return {
        .name = "region",
        .title = "Region",
        .group = "Detect",
        .help = "Keeps or ignores the parts of the picture that you draw.",
        .passes = {{
            .title = "Region",
            .reads = {&regionInput},
            .params = {&regionPolygons, &regionMode},
            .views = {&regionView},
            .explain = explainRegion,
            .python = regionPython,
            .makeCpuPass = onCpu<RegionPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<RegionPass>),
        }},
    };
}

} // namespace kernelcam
