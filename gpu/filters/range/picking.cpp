// This file turns a few colours that the user has pointed at into ranges that select the whole of that
// object.
#include "filters/range/range.h"
#include <algorithm>
#include <cmath>
#include <numbers>

namespace kernelcam {
namespace {

// Below these, a colour is so near to grey or black that its hue is mostly noise.
constexpr int leastSaturation = 40;
constexpr int leastValue = 40;

// Returns the range of the middle four fifths, which leaves out highlights and any background that was
// caught.
Interval bulkOf(std::vector<int> numbers)
{
    std::ranges::sort(numbers);
    const std::size_t tenth = numbers.size() / 10;
    return {1.0 * numbers[tenth], 1.0 * numbers[numbers.size() - 1 - tenth]};
}

double wrapped(double hue)
{
    return std::fmod(hue + 2 * hueCount, hueCount);
}

// Hues lie on a circle, so they are measured from their mean direction.
Interval huesOf(const std::vector<Hsv>& colours)
{
    constexpr double radians = 2 * std::numbers::pi / hueCount;
    constexpr int margin = 4;
    double x = 0;
    double y = 0;
    for (const Hsv colour : colours) {
        x += std::cos(radians * colour.hue);
        y += std::sin(radians * colour.hue);
    }
    const double opposite = std::round(std::atan2(y, x) / radians) - hueCount / 2.0;
    std::vector<int> offsets(colours.size());
    std::ranges::transform(colours, offsets.begin(),
                           [&](Hsv colour) { return static_cast<int>(wrapped(colour.hue - opposite)); });
    const auto [low, high] = bulkOf(offsets);
    if (high - low + 2 * margin >= hueCount - 1)
        return {0, hueCount - 1};
    return {wrapped(opposite + low - margin), wrapped(opposite + high + margin)};
}

// Returns the shortest arc that covers both.
Interval joinHues(Interval one, Interval other)
{
    const auto width = [](Interval arc) { return wrapped(arc.high - arc.low); };
    const auto reach = [&](Interval first, Interval second) {
        return std::max(width(first), wrapped(second.low - first.low) + width(second));
    };
    if (reach(other, one) < reach(one, other))
        std::swap(one, other);
    return reach(one, other) >= hueCount - 1 ? Interval{0, hueCount - 1}
                                             : Interval{one.low, wrapped(one.low + reach(one, other))};
}

} // namespace

Assignments pickRange(const Settings& settings, std::span<const Colour> picked, bool adds)
{
    std::vector<Hsv> all(picked.size());
    std::ranges::transform(picked, all.begin(),
                           [](Colour colour) { return hsvOf(colour.b, colour.g, colour.r); });
    std::vector<Hsv> coloured = all;
    std::erase_if(coloured, [](Hsv colour) {
        return colour.saturation < leastSaturation || colour.value < leastValue;
    });

    // A box around a round object has a good deal of background in it, so a third of the pixels is enough.
    const bool hasHue = 3 * coloured.size() >= all.size();
    const auto bulk = [&](int Hsv::* part) {
        const std::vector<Hsv>& colours = hasHue ? coloured : all;
        std::vector<int> numbers(colours.size());
        std::ranges::transform(colours, numbers.begin(), [part](Hsv colour) { return colour.*part; });
        return bulkOf(numbers);
    };
    const Interval saturation = bulk(&Hsv::saturation);
    const Interval value = bulk(&Hsv::value);

    // Shade lowers an object's value and gloss lowers its saturation, while its hue stays much the same.
    std::array ranges{Interval{0, hueCount - 1},
                      Interval{0, value.high < leastValue ? 255 : saturation.high + 30},
                      Interval{value.low - 40, value.high + 40}};
    if (hasHue) {
        // A highlight has the lamp's hue as much as the thing's, so the palest pixels have no say in it.
        std::erase_if(coloured, [&](Hsv colour) { return colour.saturation < 0.7 * saturation.high; });
        ranges = {huesOf(coloured), Interval{0.5 * saturation.low, 1.5 * saturation.high + 60},
                  Interval{0.5 * value.low, 1.5 * value.high + 40}};
    }

    Assignments edit;
    for (const Param* param : {&rangeHue, &rangeSaturation, &rangeValue}) {
        Interval range = ranges.at(edit.size());
        const Interval old = settings.range(*param);
        if (adds && param == &rangeHue)
            range = joinHues(old, range);
        else if (adds)
            range = {std::min(old.low, range.low), std::max(old.high, range.high)};
        edit.push_back({param, formatRange({std::round(std::max(range.low, 0.0)),
                                            std::round(std::min(range.high, param->max))})});
    }
    return edit;
}

} // namespace kernelcam
