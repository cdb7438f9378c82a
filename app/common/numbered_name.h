#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace kernelcam {

// Holds a file name with %d or %04d in it. Every other character is plain text, including any other '%', and
// a percentage before a word, as in 50%dark.
struct NumberedName {
    std::string prefix;
    std::string suffix;
    int digits = 0;

    static std::optional<NumberedName> parse(std::string_view name);

    bool mayBeAccidental() const; // Tells whether the d of %d may just be the first letter of a word.
    std::string with(std::uint64_t number) const;
    std::optional<std::uint64_t> numberIn(std::string_view name) const;
};

} // namespace kernelcam
