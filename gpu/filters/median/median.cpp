#include "filters/median/median.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/median/median_pass.h"

#include <fmt/format.h>

#include <algorithm>

namespace kernelcam {
namespace {

int sideOf(const Settings& settings)
{
    return 2 * settings.whole(medianRadius) + 1;
}

Explanation explainMedian(const Probe& probe)
{
    const auto repeated = [&](int dx, int dy) { return probe.repeatedLevel(dx, dy); };
    const int side = sideOf(probe.settings);
    const auto around = NumberGrid::of(probe.explainsGreen() ? "green" : probe.inputName, {side, side},
                                       repeated, NumberGrid::Kind::Levels);
    std::vector<double> sorted = around.values;
    std::ranges::sort(sorted);
    return {{around},
            {fmt::format("the middle of {}", sorted.size()),
             probe.resultLine(static_cast<int>(sorted[sorted.size() / 2]))}};
}

} // namespace

std::string medianDetail(const Settings& settings)
{
    return fmt::format(", {0}×{0}", sideOf(settings));
}

Filter medianFilter()
{
    return {
        .name = "median",
        .title = "Median",
        .group = "Kernel",
        .help = "Removes specks, and keeps edges sharp.",
        .passes = {{
            .title = "Median",
            .reads = {&medianInput},
            .params = {&medianRadius},
            .views = {&medianView},
            .explain = explainMedian,
            .python =
                [](const Settings& settings) {
                    return fmt::format("$out = cv2.medianBlur($in, {})", sideOf(settings));
                },
            .makeCpuPass = onCpu<MedianPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<MedianPass>),
        }},
        .costliest = {{"5", "radius=2"}},
    };
}

} // namespace kernelcam
