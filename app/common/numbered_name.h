#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace kernelcam {

// A file name with %d or %04d in it. Every other character, '%' too, is plain text.
struct NumberedName {
    std::string prefix;
    std::string suffix;
    int digits = 0;

    static std::optional<NumberedName> parse(std::string_view name);

    std::string with(std::uint64_t number) const;
    std::optional<std::uint64_t> numberIn(std::string_view name) const;
};

} // namespace kernelcam
