#include "base/text.h"

#include "base/error.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace kernelcam {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t i = 1; i < costs.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
        }
    }
    return costs.back();
}

bool continuesUtf8(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

} // namespace

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    while (true) {
        const std::size_t end = text.find(separator);
        parts.push_back(text.substr(0, end));
        if (end == std::string_view::npos)
            return parts;
        text.remove_prefix(end + 1);
    }
}

std::optional<double> parseNumber(std::string_view text)
{
    std::string digits(trimmed(text));
    if (digits.starts_with('+'))
        digits.erase(0, 1);
    std::ranges::replace(digits, ',', '.');
    double number = 0;
    const char* last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, number);
    if (error != std::errc{} || end != last || !std::isfinite(number))
        return std::nullopt;
    return number;
}

void refuseThousandsComma(std::string_view text, std::string_view what)
{
    const std::vector<std::string_view> groups = split(trimmed(text), ',');
    const auto isThreeDigits = [](std::string_view group) {
        return group.size() == 3 && group.find_first_not_of("0123456789") == std::string_view::npos;
    };
    if (groups.size() > 1 && parseNumber(groups[0]).value_or(0) != 0 &&
        std::all_of(groups.begin() + 1, groups.end(), isThreeDigits)) {
        throw UsageError(
            std::string(what) + " cannot be " + inQuotes(text) +
            ". That is ambiguous, because a comma can mark decimals or thousands. Write it without one.");
    }
}

std::optional<std::string_view> nearestWord(std::string_view word,
                                            const std::vector<std::string_view>& candidates)
{
    constexpr std::size_t longestWord = 64;
    const std::string lower = lowerCase(word.substr(0, longestWord));
    std::optional<std::string_view> nearest;
    std::size_t least = lower.size() / 3 + 2;
    for (const std::string_view candidate : candidates) {
        const bool lacksItsGroup = candidate.ends_with("." + lower);
        const std::size_t distance = lacksItsGroup ? 1 : editDistance(lower, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string inQuotes(std::string_view text)
{
    constexpr std::size_t longest = 300;
    std::size_t length = std::min(text.size(), longest);
    while (length > 0 && length < text.size() && continuesUtf8(text[length]))
        --length;
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(shown, [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, ' ');
    return "'" + shown + (length < text.size() ? "...'" : "'");
}

} // namespace kernelcam
