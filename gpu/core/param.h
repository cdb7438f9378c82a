#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace kernelcam {

struct Param;

enum class ParamType : std::uint8_t { Number, Switch, Choice };

enum class NumberScale : std::uint8_t {
    Linear,
    Logarithmic, // The slider gives small values as much room as large ones.
    OddOrZero,   // A window size, where 0 means automatic.
};

using Value = std::variant<bool, double, std::string>;

// Holds while `param` has one of `values`, as formatValue() writes them.
struct Condition {
    const Param* param = nullptr;
    std::span<const std::string_view> values{};
};

// Setting a parameter, without naming `param` as well, moves `param` from one choice to another.
struct Implication {
    const Param* param = nullptr;
    std::string_view from{};
    std::string_view to{};
};

// The one declaration from which sliders, flags, presets, validation and help are all made.
struct Param {
    std::string_view key; // Stored in presets and takes, so a rename needs a migration.
    std::string_view label;
    std::string_view help;
    ParamType type = ParamType::Number;
    std::variant<bool, double, std::string_view> initial{};
    double min = 0;
    double max = 0;
    int decimals = 0; // How many the window shows; with none, only whole numbers are valid.
    NumberScale scale = NumberScale::Linear;
    std::string_view unit{};
    std::span<const std::string_view> choices{};
    Condition appliesWhen{};
    Implication implies{};
};

Value defaultValue(const Param& param);

// Reads a value as people type it. Throws UsageError, which names the key and what it accepts.
Value parseValue(const Param& param, std::string_view text);

// Text that parseValue() reads back to the same value.
std::string formatValue(const Value& value);

// Such as "a number from 0.1 to 10".
std::string describeValues(const Param& param);

} // namespace kernelcam
