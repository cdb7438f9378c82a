#include "filters/median/median.h"

#include "core/explanation.h"
#include "filters/ingest/ingest.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

int sideOf(const Settings& settings)
{
    return 2 * settings.whole(medianRadius) + 1;
}

Explanation explainMedian(const Probe& probe)
{
    const auto replicated = [&](int dx, int dy) {
        return probe.level(greyView, clamped(dx, -probe.at.x, probe.size.width - 1 - probe.at.x),
                           clamped(dy, -probe.at.y, probe.size.height - 1 - probe.at.y));
    };
    const int side = sideOf(probe.settings);
    const auto around = NumberGrid::of("grey", {side, side}, replicated, true);
    std::vector<double> sorted = around.values;
    std::ranges::sort(sorted);
    return {
        &medianView,
        {around},
        {fmt::format("the middle of {}", sorted.size()), fmt::format("→ {:g}", sorted[sorted.size() / 2])}};
}

} // namespace

Filter medianFilter()
{
    return {
        .title = "Median",
        .params = {&medianRadius},
        .views = {&medianView},
        .inputs = [](const Settings&) { return Views{&greyView}; },
        .explain = explainMedian,
        .python =
            [](const Settings& settings) {
                return fmt::format("median = cv2.medianBlur(grey, {})", sideOf(settings));
            },
        .makeCpuPass = makeCpuMedian,
        .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaMedian),
    };
}

} // namespace kernelcam
