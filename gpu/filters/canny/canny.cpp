#include "filters/canny/canny.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/canny/canny_pass.h"
#include "filters/canny/ridges.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainCanny(const Probe& probe)
{
    const auto slope = [&](int dx, int dy) {
        const Point at{probe.at.x + dx, probe.at.y + dy};
        return at.x < 0 || at.y < 0 || at.x >= probe.size.width || at.y >= probe.size.height
                   ? 0
                   : Slope{}([&](int right, int down) { return probe.repeatedLevel(dx + right, dy + down); });
    };
    const auto ridge = Ridge::from(probe.settings);
    const int size = slope(0, 0) >> 2;
    constexpr std::array directions{"↔", "↕", "⤡", "⤢"};
    const char* direction = directions.at(slope(0, 0) & 3);

    std::vector<std::string> lines;
    if (size <= ridge.low) {
        lines = {fmt::format("{} ≤ {} (low)", size, ridge.low), "→ 0"};
    } else if (ridge(slope) == 0) {
        lines = {fmt::format("{} is no peak {}", size, direction), "→ 0"};
    } else if (ridge(slope) == Ridge::strong) {
        lines = {fmt::format("{} is a peak {}", size, direction),
                 fmt::format("{} > {} (high)", size, ridge.high), "→ 255"};
    } else {
        const int level = probe.madeLevel(cannyView);
        lines = {fmt::format("{} is a weak peak {}", size, direction),
                 level != 0 ? "joined to a strong one" : "joined to no strong one",
                 fmt::format("→ {}", level)};
    }
    return {{NumberGrid::of(
                "|gx| + |gy|", {3, 3}, [&](int dx, int dy) { return slope(dx, dy) >> 2; },
                NumberGrid::Kind::Levels)},
            lines};
}

} // namespace

std::string cannyDetail(const Settings& settings)
{
    const auto [low, high] = Ridge::from(settings);
    return fmt::format(", {} to {}", low, high);
}

Filter cannyFilter()
{
    return {
        .name = "canny",
        .title = "Canny",
        .group = "Edges",
        .help = "Traces edges as lines that are one pixel wide.",
        .passes = {{
            .title = "Canny",
            .reads = {&cannyInput},
            .params = {&cannyLow, &cannyHigh},
            .views = {&cannyView},
            .explain = explainCanny,
            .python =
                [](const Settings& settings) {
                    return fmt::format("$out = cv2.Canny($in, {}, {})", settings.whole(cannyLow),
                                       settings.whole(cannyHigh));
                },
            .makeCpuPass = onCpu<CannyPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<CannyPass>),
        }},
    };
}

} // namespace kernelcam
