#include "filters/levels/levels.h"

#include "core/colour.h"
#include "core/explanation.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/levels/levels_pass.h"
#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace kernelcam {
namespace {

// Each map runs straight from one of its colours to the next, and those stand 51 levels apart.
constexpr int levelsBetweenStops = 51;
using ColourMap = std::array<Colour, 6>;
constexpr std::array<ColourMap, 3> colourMaps{{
    {{{0, 0, 0}, {90, 10, 70}, {60, 30, 175}, {20, 105, 240}, {50, 200, 255}, {255, 255, 255}}},
    {{{130, 0, 20}, {255, 90, 0}, {190, 225, 0}, {40, 235, 170}, {0, 140, 255}, {0, 0, 170}}},
    {{{150, 50, 20}, {215, 135, 85}, {245, 225, 210}, {205, 220, 250}, {90, 120, 225}, {35, 20, 150}}},
}};

const ColourMap& colourMapOf(const Settings& settings)
{
    return colourMaps.at(settings.choice<std::size_t>(levelsColours) - 1);
}

// If the range is a single level, that level and all above it become white.
double stretched(Interval range, int level)
{
    return range.low == range.high ? (level >= range.low ? 1 : 0)
                                   : std::clamp((level - range.low) / (range.high - range.low), 0.0, 1.0);
}

Explanation explainLevels(const Probe& probe)
{
    const Settings& settings = probe.settings;
    const auto [b, g, r] = probe.colour();
    const int level = hasFalseColours(settings) ? greyOf({b, g, r}) : probe.level();
    const double share = stretched(settings.range(levelsRange), level);
    const Colour made = levelTableOf(settings).at(level);
    Explanation explanation{{},
                            {fmt::format("{} in {} is {:.3f}", level, settings.text(levelsRange), share),
                             fmt::format("^ (1 / {}) × 255", settings.text(levelsGamma))}};
    if (settings.isOn(levelsInvert))
        explanation.lines.emplace_back("taken from 255");
    explanation.lines.push_back(hasFalseColours(settings)
                                    ? fmt::format("→ R {} G {} B {}", made.r, made.g, made.b)
                                    : probe.resultLine(made.g));
    return explanation;
}

std::string levelsPython(const Settings& settings)
{
    const auto [low, high] = settings.range(levelsRange);
    const std::string share = low == high
                                  ? fmt::format("(np.arange(256) >= {})", low)
                                  : fmt::format("np.clip((np.arange(256) - {}) / {}, 0, 1)", low, high - low);
    const std::string table =
        fmt::format("lut = {}np.rint(255 * {} ** (1 / {}))\n", settings.isOn(levelsInvert) ? "255 - " : "",
                    share, settings.text(levelsGamma));
    if (!hasFalseColours(settings))
        return table + "$out = cv2.LUT($in, lut.astype(np.uint8))";
    std::string stops;
    for (const auto [b, g, r] : colourMapOf(settings))
        stops += fmt::format("{}({}, {}, {})", stops.empty() ? "" : ", ", b, g, r);
    return table + fmt::format("stops = np.array([{}])\n", stops) +
           "lut = np.rint(np.dstack([np.interp(lut, range(0, 256, 51), part) for part in stops.T]))[0]\n"
           "$out = lut.astype(np.uint8)[$in if $in.ndim == 2 else cv2.cvtColor($in, cv2.COLOR_BGR2GRAY)]";
}

} // namespace

LevelTable levelTableOf(const Settings& settings)
{
    const Interval range = settings.range(levelsRange);
    const double power = 1 / settings.number(levelsGamma);
    const bool inverts = settings.isOn(levelsInvert);
    const ColourMap* map = hasFalseColours(settings) ? &colourMapOf(settings) : nullptr;
    LevelTable table{};
    for (int level = 0; level < levelCount; ++level) {
        const auto raised = static_cast<int>(std::lrint(255 * std::pow(stretched(range, level), power)));
        const int made = inverts ? 255 - raised : raised;
        const int stop = std::min(made / levelsBetweenStops, 4);
        const auto part = [&](std::uint8_t Colour::* channel) {
            const double share = 1.0 * made / levelsBetweenStops - stop;
            return static_cast<std::uint8_t>(
                map == nullptr
                    ? made
                    : std::lrint(std::lerp((*map)[stop].*channel, (*map)[stop + 1].*channel, share)));
        };
        table[level] = {part(&Colour::b), part(&Colour::g), part(&Colour::r)};
    }
    return table;
}

PixelFormat formatOfLevels(const Settings& settings, std::span<const PixelFormat> inputs)
{
    return hasFalseColours(settings) ? PixelFormat::Bgr : inputs.front();
}

Filter levelsFilter()
{
    return {
        .name = "levels",
        .title = "Levels",
        .group = "Detect",
        .help = "Stretches the contrast, inverts, or shows levels in false colours.",
        .passes = {{
            .title = "Levels",
            .reads = {&levelsInput},
            .params = {&levelsRange, &levelsGamma, &levelsInvert, &levelsColours},
            .views = {&levelsView},
            .explain = explainLevels,
            .python = levelsPython,
            .makeCpuPass = onCpu<LevelsPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<LevelsPass>),
        }},
    };
}

} // namespace kernelcam
