#include "params/dimensions.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {

namespace {

void checkUnit(std::string_view unit)
{
    constexpr std::array<std::string_view, 12> units{"nm", "um", "µm", "μm", "mm", "cm",
                                                     "m",  "km", "in", "ft", "yd", "mi"};
    if (std::ranges::count(units, unit) == 0)
        throw UsageError(fmt::format("{} is none of the units {}.", inQuotes(unit), fmt::join(units, ", ")));
}

} // namespace

std::optional<RealSize> parseDimensions(std::string_view text)
{
    const std::string lower = lowerCase(trimmed(text));
    const std::size_t end = lower.find_last_of("0123456789") + 1;
    std::string unit(trimmed(std::string_view(lower).substr(end)));
    std::string numbers = lower.substr(0, end);
    for (const std::string_view between : {"×", "x", "*", ", "}) {
        if (const std::size_t at = numbers.find(between); at != std::string::npos)
            numbers.replace(at, between.size(), " ");
    }
    std::vector<std::string_view> sides = split(numbers, ' ');
    std::erase(sides, "");
    if (sides.size() != 2)
        return std::nullopt;

    if (unit == "px")
        unit.clear();
    if (!unit.empty())
        checkUnit(unit);
    const auto side = [&](std::string_view word) {
        refuseThousandsComma(word, "A side");
        const double length = parseNumber(word).value_or(0);
        if (unit.empty() && (length < 1 || length > maxFrameSide || length != std::floor(length)))
            throw UsageError(fmt::format("{} is not a whole number of pixels from 1 to {}.", inQuotes(word),
                                         maxFrameSide));
        if (length < 1e-6 || length > 1e9)
            throw UsageError(fmt::format("{} is not a length.", inQuotes(word)));
        return length;
    };
    return RealSize{side(sides[0]), side(sides[1]), unit};
}

std::string formatDimensions(const RealSize& size)
{
    return fmt::format("{}x{}{}{}", size.width, size.height, size.unit.empty() ? "" : " ", size.unit);
}

Size wholePixels(double width, double height)
{
    return {std::max(1, static_cast<int>(std::lrint(width))),
            std::max(1, static_cast<int>(std::lrint(height)))};
}

std::optional<RealLength> parseRealLength(std::string_view text)
{
    if (text.empty())
        return std::nullopt;
    const std::size_t end = text.find_last_of("0123456789") + 1;
    const std::string unit = lowerCase(trimmed(text.substr(end, text.find('/', end) - end)));
    const double length = parseNumber(trimmed(text.substr(0, end))).value_or(0);
    if (length <= 0 || length > 1e9)
        throw UsageError("It needs a number above 0.");
    if (unit.empty())
        throw UsageError("It needs the real unit of one pixel.");
    checkUnit(unit);
    return RealLength{length, unit};
}

} // namespace kernelcam
