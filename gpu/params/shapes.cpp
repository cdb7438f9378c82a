#include "params/shapes.h"

#include "base/error.h"
#include "base/text.h"
#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <set>

namespace kernelcam {
namespace {

// Commas, spaces and brackets all separate numbers, so that a list can be pasted from Python.
Polygon cornersIn(std::string_view text)
{
    std::string plain(text);
    std::ranges::replace_if(
        plain,
        [](char letter) { return std::string_view(",()[]\t\r\n").find(letter) != std::string_view::npos; },
        ' ');
    std::vector<double> numbers;
    for (const std::string_view word : split(plain, ' ')) {
        if (word.empty())
            continue;
        const std::optional<double> number = parseNumber(word);
        if (!number)
            throw UsageError(fmt::format("{} is not a number.", inQuotes(word)));
        if (*number < 0 || *number > 1)
            throw UsageError(fmt::format(
                "{} is not from 0 to 1. These are not pixels, and a fraction needs a decimal point.",
                inQuotes(word)));
        numbers.push_back(*number + 0.0);
    }
    if (numbers.size() % 2 != 0)
        throw UsageError("One corner lacks its second number.");
    Polygon corners;
    for (std::size_t i = 0; i < numbers.size(); i += 2)
        corners.push_back({numbers[i], numbers[i + 1]});
    return corners;
}

// The result is above zero if the way from `a` through `b` to `c` turns clockwise.
double turnOf(Corner a, Corner b, Corner c)
{
    return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

// Three corners that are nearly in a line would make a warp's arithmetic overflow.
constexpr double leastTurn = 1e-7;

double turnAfter(const Polygon& corners, std::size_t first)
{
    return turnOf(corners[first], corners[(first + 1) % corners.size()],
                  corners[(first + 2) % corners.size()]);
}

} // namespace

bool crossesItself(const Polygon& corners)
{
    const auto separates = [&](std::size_t side, std::size_t other) {
        const auto turnTo = [&](std::size_t corner) {
            return turnOf(corners[side], corners[(side + 1) % corners.size()],
                          corners[corner % corners.size()]);
        };
        return turnTo(other) * turnTo(other + 1) < -leastTurn * leastTurn;
    };
    for (std::size_t one = 0; one < corners.size(); ++one) {
        for (std::size_t other = one + 2; other < corners.size(); ++other) {
            if (separates(one, other) && separates(other, one))
                return true;
        }
    }
    return false;
}

std::vector<Polygon> parsePolygons(std::string_view text)
{
    std::vector<Polygon> polygons;
    Polygon all;
    for (const std::string_view part : split(text, ';')) {
        if (const Polygon corners = cornersIn(part); !corners.empty()) {
            polygons.push_back(corners);
            all.insert(all.end(), corners.begin(), corners.end());
        }
        if (all.size() > maxCorners)
            throw UsageError(fmt::format("There are more than {} corners.", maxCorners));
    }
    // A preset's list of pairs arrives with a semicolon after each pair, and is one polygon.
    if (!all.empty() && polygons.size() == all.size())
        polygons = {all};
    if (std::ranges::any_of(polygons, [](const Polygon& polygon) { return polygon.size() < 3; }))
        throw UsageError("A polygon needs at least three corners.");
    return polygons;
}

std::string formatPolygons(const std::vector<Polygon>& polygons)
{
    std::string text;
    for (const Polygon& polygon : polygons) {
        text += text.empty() ? "" : ";";
        for (const auto [x, y] : polygon)
            text += fmt::format("{}{},{}", text.empty() ? "" : " ", x, y);
    }
    return text;
}

std::vector<int> crossingsOf(const Polygon& polygon, int y, int width, int height)
{
    const double middle = y + 0.5;
    std::vector<int> columns;
    Corner from = polygon.back();
    for (const Corner to : polygon) {
        const double x0 = from.x * width;
        const double y0 = from.y * height;
        const double x1 = to.x * width;
        const double y1 = to.y * height;
        if ((y0 <= middle) != (y1 <= middle))
            columns.push_back(static_cast<int>(std::ceil(x0 + (middle - y0) * (x1 - x0) / (y1 - y0) - 0.5)));
        from = to;
    }
    std::ranges::sort(columns);
    return columns;
}

std::vector<Zone> parseZones(std::string_view text)
{
    // A line that has a colon starts a zone too, so that a list can be typed with one zone on each line.
    std::string plain;
    for (const std::string_view line : split(text, '\n'))
        plain.append(line.find(':') != std::string_view::npos ? ";" : " ").append(line);

    std::vector<Zone> zones;
    std::set<std::string> names;
    for (const std::string_view part : split(plain, ';')) {
        if (trimmed(part).empty())
            continue;
        const std::size_t colon = part.rfind(':');
        Zone zone{std::string(colon == std::string_view::npos ? "" : trimmed(part.substr(0, colon))), {}};
        for (std::size_t number = zones.size() + 1; zone.name.empty(); ++number)
            zone.name = names.contains(std::to_string(number)) ? "" : std::to_string(number);
        try {
            zone.corners = cornersIn(part.substr(colon + 1));
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("In the zone {}: {}", inQuotes(zone.name), error.what()));
        }
        if (zone.name.find(':') != std::string::npos)
            throw UsageError(
                fmt::format("The name {} has a colon. A semicolon may be missing.", inQuotes(zone.name)));
        if (zone.corners.size() < 2 || zone.corners.size() > maxCorners ||
            (zone.corners.size() == 2 && zone.corners[0] == zone.corners[1]))
            throw UsageError(fmt::format("The zone {} needs from 2 to {} different corners.",
                                         inQuotes(zone.name), maxCorners));
        if (crossesItself(zone.corners))
            throw UsageError(
                fmt::format("The zone {} crosses itself. Give its corners in order, going round it.",
                            inQuotes(zone.name)));
        if (!names.insert(zone.name).second)
            throw UsageError(fmt::format("Two zones are named {}.", inQuotes(zone.name)));
        if (zones.size() == maxZones)
            throw UsageError(fmt::format("There are more than {} zones.", maxZones));
        zones.push_back(std::move(zone));
    }
    return zones;
}

std::string formatZones(const std::vector<Zone>& zones)
{
    std::string text;
    for (const auto& [name, corners] : zones)
        text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", name, formatPolygons({corners}));
    return text;
}

bool isConvexClockwise(const Polygon& corners)
{
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (turnAfter(corners, i) < leastTurn)
            return false;
    }
    return true;
}

Polygon parseQuadrilateral(std::string_view text)
{
    std::string plain(text);
    std::ranges::replace(plain, ';', ' ');
    Polygon corners = cornersIn(plain);
    if (corners.size() != 4)
        throw UsageError(fmt::format("It has {} corners.", corners.size()));
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (std::abs(turnAfter(corners, i)) < leastTurn)
            throw UsageError(fmt::format("Its corners {}, {} and {} are in a line.", i + 1, (i + 1) % 4 + 1,
                                         (i + 2) % 4 + 1));
    }
    if (isConvexClockwise({corners.rbegin(), corners.rend()}))
        throw UsageError("Its corners go anticlockwise.");
    if (!isConvexClockwise(corners))
        throw UsageError("Its sides cross, or one corner does not point outwards.");
    return corners;
}

Rectangle parseRectangle(std::string_view text)
{
    std::string plain(text);
    std::ranges::replace(plain, ';', ' ');
    const Polygon corners = cornersIn(plain);
    if (corners.size() != 2)
        throw UsageError("It needs four numbers.");
    if (corners[0].x >= corners[1].x || corners[0].y >= corners[1].y)
        throw UsageError("RIGHT must be more than LEFT, and BOTTOM more than TOP.");
    return {corners[0], corners[1]};
}

std::string formatRectangle(const Rectangle& rectangle)
{
    return fmt::format("{},{},{},{}", rectangle.first.x, rectangle.first.y, rectangle.last.x,
                       rectangle.last.y);
}

} // namespace kernelcam
