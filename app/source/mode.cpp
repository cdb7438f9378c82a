#include "source/mode.h"

#include "base/error.h"
#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace kernelcam {
namespace {

constexpr double slowestFps = 0.01;
constexpr double fastestFps = 1000;
constexpr double rateTolerance = 0.02; // This lets 29.97 count as 30.

// Removes and returns whatever follows the mark.
std::optional<std::string> takeAfter(std::string& text, char mark)
{
    const std::size_t at = text.find(mark);
    if (at == std::string::npos)
        return std::nullopt;
    std::string rest = text.substr(at + 1);
    text.resize(at);
    return rest;
}

// A lower cost is better. Formats that the engine reads as they are come first, then JPEG, and then those
// that need converting.
int formatCost(std::string_view format)
{
    constexpr std::array<std::string_view, 3> preferred{"YUYV", "NV12", "MJPG"};
    // These formats have no colour.
    if (format == "GREY" || format.starts_with("Y1"))
        return 4;
    return static_cast<int>(std::ranges::find(preferred, format) - preferred.begin());
}

auto merit(const Mode& mode)
{
    constexpr double goodFps = 30;
    const int pixels = mode.size.width * mode.size.height;
    const bool fits = pixels <= 1920 * 1080 && mode.size.width <= 1920;
    const double smoothness = mode.fps >= goodFps * (1 - rateTolerance) ? goodFps : mode.fps;
    return std::tuple(fits, smoothness, fits ? pixels : -pixels, -formatCost(mode.format),
                      -std::abs(mode.fps - goodFps));
}

} // namespace

Mode parseMode(std::string_view text)
{
    const auto refuse = [&] {
        return UsageError(
            fmt::format("The mode {} is not valid. Write it as 1280x720@30 or 1280x720@30:MJPG, with a "
                        "rate from {} to {}.",
                        inQuotes(text), slowestFps, fastestFps));
    };
    std::string rest = lowerCase(trimmed(text));
    Mode mode;
    if (const auto format = takeAfter(rest, ':')) {
        for (const char letter : *format)
            mode.format += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        if (mode.format == "MJPEG")
            mode.format = "MJPG";
        else if (mode.format == "GRAY")
            mode.format = "GREY";
    }
    if (const auto rate = takeAfter(rest, '@')) {
        mode.fps = parseNumber(*rate).value_or(0);
        if (mode.fps < slowestFps || mode.fps > fastestFps)
            throw refuse();
    }
    if (rest.empty() && mode != Mode{})
        return mode;

    const std::string heightText = takeAfter(rest, 'x').value_or("");
    for (const std::string& side : {rest, heightText})
        refuseThousandsComma(side, "A side");
    const double height = parseNumber(heightText).value_or(0);
    const double width = parseNumber(rest).value_or(0);
    if (width < 1 || height < 1 || width != std::floor(width) || height != std::floor(height))
        throw refuse();
    if (width > maxFrameSide || height > maxFrameSide) {
        throw UsageError(
            fmt::format("The mode is {}x{}, and the limit is {} pixels a side. Ask for a smaller one.", width,
                        height, maxFrameSide));
    }
    mode.size = {static_cast<int>(width), static_cast<int>(height)};
    return mode;
}

std::string formatMode(const Mode& mode)
{
    return (mode.size.width > 0 ? fmt::format("{}x{}", mode.size.width, mode.size.height) : "") +
           (mode.fps > 0 ? fmt::format("@{:.4g}", mode.fps) : "") +
           (mode.format.empty() ? "" : ":" + mode.format);
}

double roundedRate(double fps, double tolerance)
{
    return std::abs(fps - std::round(fps)) <= tolerance * fps ? std::round(fps) : fps;
}

std::string describeMode(const Mode& mode)
{
    return fmt::format("{}×{}", mode.size.width, mode.size.height) +
           (mode.fps > 0 ? fmt::format(" · {:.4g} fps", mode.fps) : "") +
           (mode.format.empty() ? "" : " · " + mode.format);
}

std::optional<Mode> chooseMode(const std::vector<Mode>& modes, const Mode& request)
{
    std::vector<Mode> matching = modes;
    std::erase_if(matching, [&](const Mode& mode) {
        return (request.size.width > 0 && mode.size != request.size) ||
               (request.fps > 0 && std::abs(mode.fps / request.fps - 1) > rateTolerance) ||
               (!request.format.empty() && mode.format != request.format) ||
               std::max(mode.size.width, mode.size.height) > maxFrameSide;
    });
    if (matching.empty())
        return std::nullopt;
    return std::ranges::max(matching, {}, merit);
}

} // namespace kernelcam
