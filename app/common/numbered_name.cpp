#include "common/numbered_name.h"

#include <fmt/format.h>

#include <charconv>

namespace kernelcam {

namespace {

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool isLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter & 0x80) != 0;
}

} // namespace

bool NumberedName::mayBeAccidental() const
{
    return digits == 0 && !suffix.empty() && isLetter(suffix.front());
}

std::optional<NumberedName> NumberedName::parse(std::string_view name)
{
    for (std::size_t mark = name.find('%'); mark != std::string_view::npos; mark = name.find('%', mark + 1)) {
        std::string_view rest = name.substr(mark + 1);
        int digits = 0;
        if (rest.starts_with('0'))
            rest.remove_prefix(1);
        if (!rest.empty() && rest[0] >= '1' && rest[0] <= '9') {
            digits = rest[0] - '0';
            rest.remove_prefix(1);
        }
        const bool isPercentage = mark > 0 && isDigit(name[mark - 1]) &&
                                  name.substr(mark).starts_with("%d") && rest.size() > 1 && isLetter(rest[1]);
        if (rest.starts_with('d') && !isPercentage)
            return NumberedName{std::string(name.substr(0, mark)), std::string(rest.substr(1)), digits};
    }
    return std::nullopt;
}

std::string NumberedName::with(std::uint64_t number) const
{
    return fmt::format("{}{:0{}}{}", prefix, number, digits, suffix);
}

std::optional<std::uint64_t> NumberedName::numberIn(std::string_view name) const
{
    if (name.size() <= prefix.size() + suffix.size())
        return std::nullopt;
    std::uint64_t number = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size() - suffix.size(), number);
    return with(number) == name ? std::optional(number) : std::nullopt;
}

} // namespace kernelcam
