#include "filters/key/key.h"

#include "base/error.h"
#include "base/text.h"
#include "core/filter.h"
#include "cpu/cpu_runner.h"
#include "filters/key/key_pass.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string hexOf(int r, int g, int b)
{
    return fmt::format("#{:02x}{:02x}{:02x}", r, g, b);
}

Assignments pickKey(const Settings& /*settings*/, std::span<const Colour> picked, bool /*adds*/)
{
    const auto median = [&](std::uint8_t Colour::* channel) {
        std::vector<Colour> sorted(picked.begin(), picked.end());
        std::ranges::sort(sorted, {}, channel);
        return sorted[sorted.size() / 2].*channel;
    };
    return {{&keyColour, hexOf(median(&Colour::r), median(&Colour::g), median(&Colour::b))}};
}

} // namespace

std::string normaliseKeyColour(std::string_view typed)
{
    std::string text = lowerCase(trimmed(typed));
    if (text == "green" || text == "blue")
        return std::string(usualKeyColours.at(text == "green" ? 0 : 2));
    if (const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
        digits.size() == 6 && digits.find_first_not_of("0123456789abcdef") == std::string::npos)
        return "#" + digits;
    std::ranges::replace_if(
        text, [](char letter) { return letter == ',' || letter == '(' || letter == ')'; }, ' ');
    std::vector<int> levels;
    for (const std::string_view word : split(text, ' ')) {
        if (word.empty())
            continue;
        const double level = parseNumber(word).value_or(-1);
        if (level < 0 || level > 255 || level != std::floor(level))
            throw UsageError(inQuotes(word) + " is not a level.");
        levels.push_back(static_cast<int>(level));
    }
    if (levels.size() != 3)
        throw UsageError("It needs three levels.");
    return hexOf(levels[0], levels[1], levels[2]);
}

Colour keyColourOf(const Settings& settings)
{
    const int rgb = std::stoi(settings.text(keyColour).substr(1), nullptr, 16);
    return {static_cast<std::uint8_t>(rgb), static_cast<std::uint8_t>(rgb >> 8),
            static_cast<std::uint8_t>(rgb >> 16)};
}

Filter keyFilter()
{
    return {
        .name = "key",
        .title = "Colour key",
        .group = "Looks",
        .help = "Makes a soft mask that leaves out a green screen, or any other colour.",
        .passes = {{
            .title = "Colour key",
            .reads = {&keyInput},
            .params = {&keyColour, &keyTolerance, &keySoftness},
            .views = {&keyView},
            .makeCpuPass = onCpu<KeyPass>,
            .makeCudaPass = KERNELCAM_CUDA_PASS(onGpu<KeyPass>),
        }},
        .pickColours = pickKey,
    };
}

} // namespace kernelcam
