#include "params/param.h"

#include "base/error.h"
#include "base/text.h"
#include "params/dimensions.h"
#include "params/matrix.h"
#include "params/shapes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace kernelcam {
namespace {

std::optional<Value> readNumber(const Param& param, std::string_view text)
{
    if (param.canBeAutomatic() && lowerCase(text) == automaticValue)
        return std::string(automaticValue);
    const std::optional<double> number = parseNumber(text);
    if (!number || *number < param.min || *number > param.max)
        return std::nullopt;
    if (param.decimals == 0 && *number != std::floor(*number))
        return std::nullopt;
    if (param.scale == NumberScale::OddOrZero && *number != 0 && std::fmod(*number, 2) == 0)
        return std::nullopt;
    return *number;
}

std::optional<Value> readSwitch(const std::string& word)
{
    if (word == "true" || word == "on" || word == "yes" || word == "1")
        return true;
    if (word == "false" || word == "off" || word == "no" || word == "0")
        return false;
    return std::nullopt;
}

std::optional<Value> readChoice(const Param& param, std::string word)
{
    if (word == "gray")
        word = "grey";
    else if (const std::optional<double> number = parseNumber(word))
        word = formatValue(*number);
    if (std::ranges::find(param.choices, word) == param.choices.end())
        return std::nullopt;
    return word;
}

// An end that is left out becomes the parameter's limit. A preset's list of two numbers arrives here with a
// space between them.
std::optional<Value> readBoundedRange(const Param& param, std::string text)
{
    if (const std::size_t space = text.find(' ');
        space != std::string::npos && text.find("..") == std::string::npos)
        text.replace(space, 1, "..");
    text = (text.starts_with("..") ? formatValue(param.min) : "") + text +
           (text.ends_with("..") ? formatValue(param.max) : "");
    const std::optional<Interval> range = parseRange(text);
    const auto isValid = [&](double end) {
        return end >= param.min && end <= param.max && (param.decimals > 0 || end == std::floor(end));
    };
    if (!range || !isValid(range->low) || !isValid(range->high) ||
        (range->low > range->high && param.scale != NumberScale::Hue))
        return std::nullopt;
    return formatRange(*range);
}

std::optional<Value> readRange(const Param& param, const std::string& text)
{
    if (param.choices.empty())
        return readBoundedRange(param, text);
    const std::optional<Interval> range = parseRange(text);
    if (!range)
        return readChoice(param, text);
    if (range->low == range->high)
        return std::nullopt;
    return formatRange(*range);
}

std::optional<Value> read(const Param& param, std::string_view text)
{
    switch (param.type) {
    case ParamType::Switch: return readSwitch(lowerCase(text));
    case ParamType::Choice: return readChoice(param, lowerCase(text));
    case ParamType::Range: return readRange(param, lowerCase(text));
    case ParamType::Input: return lowerCase(text);
    case ParamType::Matrix: return formatMatrix(parseMatrix(text));
    case ParamType::Polygons: return formatPolygons(parsePolygons(text));
    case ParamType::Quadrilateral: return formatPolygons({parseQuadrilateral(text)});
    case ParamType::Text: return param.normalise(text);
    case ParamType::Zones: return formatZones(parseZones(text));
    case ParamType::PixelLength: {
        const std::optional<RealLength> real = parseRealLength(text);
        return real ? fmt::format("{} {}", real->length, real->unit) : "";
    }
    case ParamType::Rectangle: return formatRectangle(parseRectangle(text));
    case ParamType::Code:
    case ParamType::Picture:
    case ParamType::File:
    case ParamType::CodeFile:
    case ParamType::Number: break;
    }
    return readNumber(param, text);
}

} // namespace

std::optional<Interval> parseRange(std::string_view text)
{
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos)
        return std::nullopt;
    const std::array ends{text.substr(0, dots), text.substr(dots + 2)};
    for (const std::string_view end : ends)
        refuseThousandsComma(end, "A range's end");
    const std::optional<double> low = parseNumber(ends[0]);
    const std::optional<double> high = parseNumber(ends[1]);
    return low && high ? std::optional(Interval{*low, *high}) : std::nullopt;
}

std::string formatRange(Interval range)
{
    return fmt::format("{}..{}", range.low + 0.0, range.high + 0.0);
}

Value defaultValue(const Param& param)
{
    if (const auto* word = std::get_if<std::string_view>(&param.initial))
        return std::string(*word);
    if (const auto* number = std::get_if<double>(&param.initial))
        return *number;
    return std::get<bool>(param.initial);
}

Value parseValue(const Param& param, std::string_view key, std::string_view text)
{
    if (param.type == ParamType::Code || param.type == ParamType::CodeFile ||
        param.type == ParamType::Picture || param.type == ParamType::File)
        return std::string(text);
    if (param.type == ParamType::Number && param.decimals == 0)
        refuseThousandsComma(text, key);
    // Word processors and web pages put these spaces between a number and its unit.
    std::string plain(text);
    for (const std::string_view space : {"\u00A0", "\u2009", "\u202F"}) {
        for (std::size_t at = plain.find(space); at != std::string::npos; at = plain.find(space, at))
            plain.replace(at, space.size(), 1, ' ');
    }
    std::string cause;
    try {
        if (std::optional<Value> value = read(param, trimmed(plain)))
            return *std::move(value);
    } catch (const UsageError& error) {
        cause = fmt::format("{} ", error.what());
    }
    throw UsageError(
        fmt::format("{} cannot be {}. {}Give {}.", key, inQuotes(text), cause, describeValues(param)));
}

std::string formatValue(const Value& value)
{
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string describeValues(const Param& param)
{
    switch (param.type) {
    case ParamType::Switch: return "true or false";
    case ParamType::Choice: return fmt::format("one of {}", fmt::join(param.choices, ", "));
    case ParamType::Range:
        if (param.choices.empty()) {
            return fmt::format("LOW..HIGH, two {}numbers from {} to {}{}",
                               param.decimals == 0 ? "whole " : "", param.min, param.max,
                               param.scale == NumberScale::Hue ? "" : ", the lower first");
        }
        return fmt::format("{} or two different numbers as LOW..HIGH", fmt::join(param.choices, ", "));
    case ParamType::Input:
        return param.isOptionalInput() ? "the name of a view, or nothing" : "the name of a view";
    case ParamType::Code: return fmt::format("CUDA code of up to {} KiB", maxCodeBytes >> 10);
    case ParamType::CodeFile: return "a .cu file, or gallery:NAME";
    case ParamType::Picture: return "an image file";
    case ParamType::File: return "a file";
    case ParamType::Polygons:
        return "corners X,Y as fractions of the picture's sides, with ; between polygons, as in 0,0 0.5,0 "
               "0.5,1";
    case ParamType::Quadrilateral:
        return "four corners X,Y as fractions of the picture's sides, clockwise from the top left, as in "
               "0.2,0.1 0.8,0.1 1,1 0,1";
    case ParamType::Text: return std::string(param.accepts);
    case ParamType::Zones:
        return "NAME: and corners X,Y as fractions of the picture's sides, with ; between zones, as in gate: "
               "0.5,0 0.5,1";
    case ParamType::PixelLength: return "a length and its unit, as in 0.25 mm, or nothing";
    case ParamType::Rectangle:
        return "LEFT,TOP,RIGHT,BOTTOM as fractions of the picture's sides, as in 0.25,0,0.75,1";
    case ParamType::Matrix:
        return fmt::format("rows such as 1 2 1; 2 4 2; 1 2 1, with odd sides up to {}", maxMatrixSide);
    case ParamType::Number: break;
    }
    if (param.scale == NumberScale::OddOrZero && param.min > 0)
        return fmt::format("an odd number from {} to {}", param.min, param.max);
    if (param.scale == NumberScale::OddOrZero)
        return fmt::format("0 or an odd number from 1 to {}", param.max);
    return fmt::format("{}a {}number from {} to {}", param.canBeAutomatic() ? "auto or " : "",
                       param.decimals == 0 ? "whole " : "", param.min, param.max);
}

} // namespace kernelcam
