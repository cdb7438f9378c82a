#include "filters/morphology/morphology.h"

#include "core/explanation.h"
#include "core/filter.h"
#include "filters/masks/growth.h"
#include <algorithm>
#include <fmt/format.h>

namespace kernelcam {
namespace {

Explanation explainMorphology(const Probe& probe)
{
    const Footprint shape = footprintOf(probe.settings);
    // Finds the least or the greatest `level` over the footprint around a neighbour, within the picture.
    const auto extreme = [&](Grow what, int aroundX, int aroundY, const auto& level) {
        int found = what == Grow::Light ? 0 : 255;
        for (int dy = aroundY - shape.radius; dy <= aroundY + shape.radius; ++dy) {
            const int reach = shape.halfWidths.at(std::abs(dy - aroundY));
            for (int dx = aroundX - reach; dx <= aroundX + reach; ++dx) {
                const Point at{probe.at.x + dx, probe.at.y + dy};
                if (at.x >= 0 && at.y >= 0 && at.x < probe.size.width && at.y < probe.size.height)
                    found =
                        what == Grow::Light ? std::max(found, level(dx, dy)) : std::min(found, level(dx, dy));
            }
        }
        return found;
    };
    const auto input = [&](int dx, int dy) { return probe.level(dx, dy); };
    const auto twice = [&](Grow first, Grow second) {
        return extreme(second, 0, 0, [&](int dx, int dy) { return extreme(first, dx, dy, input); });
    };

    const int least = extreme(Grow::Dark, 0, 0, input);
    const int greatest = extreme(Grow::Light, 0, 0, input);
    Explanation explanation{{}, {fmt::format("least {}, greatest {}", least, greatest)}};
    if (const int side = 2 * shape.radius + 1; side <= 7)
        explanation.grids = {NumberGrid::around(probe, {side, side})};
    const auto conclude = [&](std::string line, int level) {
        explanation.lines.push_back(std::move(line));
        explanation.lines.push_back(probe.resultLine(level));
        return explanation;
    };
    const auto subtract = [&](int from, int taken, std::string_view words) {
        return conclude(fmt::format("{}: {} − {}", words, from, taken), from - taken);
    };
    switch (probe.settings.choice<Morph>(morphologyOperation)) {
    case Morph::Erode: return conclude("take the least", least);
    case Morph::Dilate: return conclude("take the greatest", greatest);
    case Morph::Open:
        return conclude("the greatest of the neighbours' least", twice(Grow::Dark, Grow::Light));
    case Morph::Close:
        return conclude("the least of the neighbours' greatest", twice(Grow::Light, Grow::Dark));
    case Morph::Gradient: return subtract(greatest, least, "their difference");
    case Morph::Tophat: return subtract(probe.level(), twice(Grow::Dark, Grow::Light), "less the opening");
    case Morph::Blackhat: break;
    }
    return subtract(twice(Grow::Light, Grow::Dark), probe.level(), "from the closing");
}

std::string morphologyPython(const Settings& settings)
{
    constexpr std::array operations{"ERODE", "DILATE", "OPEN", "CLOSE", "GRADIENT", "TOPHAT", "BLACKHAT"};
    return fmt::format(
        "$out = cv2.morphologyEx($in, cv2.MORPH_{0}, cv2.getStructuringElement(cv2.MORPH_{1}, ({2}, {2})))",
        operations.at(settings.choice<std::size_t>(morphologyOperation)),
        settings.choice<int>(morphologyShape) == 0 ? "RECT" : "ELLIPSE", settings.whole(morphologySize));
}

} // namespace

Footprint footprintOf(const Settings& settings)
{
    const int side = settings.whole(morphologySize);
    return settings.choice<int>(morphologyShape) == 0 ? Footprint::square(side) : Footprint::disc(side);
}

std::string morphologyDetail(const Settings& settings)
{
    return fmt::format(": {0} {1}×{1}", settings.text(morphologyOperation), settings.whole(morphologySize));
}

Filter morphologyFilter()
{
    return {
        .name = "morphology",
        .title = "Morphology",
        .group = "Detect",
        .help = "Shrinks or grows light shapes, removes specks, or fills gaps.",
        .passes = {{
            .title = "Morphology",
            .reads = {&morphologyInput},
            .params = {&morphologyOperation, &morphologyShape, &morphologySize},
            .views = {&morphologyView},
            .takesPackedMask = true,
            .makesPackedMask = true,
            .explain = explainMorphology,
            .python = morphologyPython,
            .makeCpuPass = makeCpuMorphology,
            .makeCudaPass = KERNELCAM_CUDA_PASS(makeCudaMorphology),
        }},
        .costliest = {{"square-7", "size=7"}, {"square-31", "size=31"}, {"disc-31", "size=31\nshape=disc"}},
    };
}

} // namespace kernelcam
