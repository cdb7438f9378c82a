#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kernelcam {

struct Param;
class Settings;

enum class ParamType : std::uint8_t {
    Number,
    Switch,
    Choice,
    Matrix,
    Range, // LOW..HIGH between `min` and `max`. If it has `choices`, it is one of those, or any two numbers.
    Input, // The name of a view that the step reads. If its initial value is empty, it may be left so.
    Polygons, // These two are drawn on the picture, in shares of its sides: see core/shapes.h.
    Rectangle,
    Code, // These two are a program, and the file that it came from: see CodeParams.
    CodeFile,
    Picture, // The name of an image, whose pixels come with each request: see core/pictures.h.
};

// The form in which a filter is given an input. The engine converts a picture that has the other form.
enum class InputForm : std::uint8_t {
    AsItIs,
    Grey,
    Colour,
    Numbers, // The vectors that the view is a picture of, if there are any, and otherwise its grey.
};

enum class NumberScale : std::uint8_t {
    Linear,
    Logarithmic, // The slider gives small values as much room as large ones.
    Quadratic,   // Much the same, for a range that starts at 0.
    OddOrZero,   // A window's side.
    Hue,         // A range's slider shows the colours, and the range wraps round if LOW is above HIGH.
};

// A matrix is held as the text that formatMatrix() writes, and an input as the name of its view.
using Value = std::variant<bool, double, std::string>;

inline constexpr std::size_t maxCodeBytes = 32 << 10;
inline constexpr std::string_view automaticValue = "auto";
inline constexpr std::string_view shareUnit =
    "of 1"; // The window shows a number with this unit as a percentage.

struct Assignment {
    const Param* param;
    Value value;
};
using Assignments = std::vector<Assignment>;

// Holds while `param` has one of `values`, as formatValue() writes them.
struct Condition {
    const Param* param = nullptr;
    std::span<const std::string_view> values{};
};

inline constexpr std::array<std::string_view, 1> switchedOn{"true"};
inline constexpr std::array<std::string_view, 1> switchedOff{"false"};

struct Example {
    std::string_view title;
    std::string_view text;
};

// The one declaration from which sliders, flags, presets, validation and help are all made.
struct Param {
    std::string_view key; // Stored in presets and takes, so a rename needs a migration.
    std::string_view label;
    std::string_view help;
    ParamType type = ParamType::Number;
    std::variant<bool, double, std::string_view> initial{}; // A number may start as automaticValue.
    double min = 0;
    double max = 0;
    int decimals = 0; // How many the window shows; with none, only whole numbers are valid.
    NumberScale scale = NumberScale::Linear;
    std::string_view unit{};
    std::string_view zeroMeans{}; // Such as "off".
    std::span<const std::string_view> choices{};
    std::span<const std::string_view>
        choiceTitles{}; // What the window calls them, if their names are not plain words.
    std::span<const Example> gallery{};
    Condition appliesWhen{};
    bool (*isIdle)(const Settings&) = nullptr; // For what a Condition cannot say.

    // What else changes when this is set, unless the same edit names it.
    Assignments (*implies)(const Settings&, const Value&) = nullptr;

    InputForm form = InputForm::AsItIs;
    bool isLevel = false; // It is a grey level of the step's input, and is shown on that input's histogram.
    bool limitsArea = false; // It is a range of the column `area` in its step's table, and follows the thing
                             // that a user picks.
    bool scalesWork = false; // It is a percentage of the picture's sides, which a slow engine may lower.
    bool actsAsItLearns =
        false; // It changes only what is learnt, so moving it leaves a frozen frame as it is.
    bool needsDeepFrame =
        false;         // It acts only on frames of more than 8 bits, so the window shows it only for those.
    char shortcut = 0; // The key that steps through its values in the window.

    bool isOptionalInput() const
    {
        return type == ParamType::Input && std::get<std::string_view>(initial).empty();
    }

    std::string_view titleOfChoice(std::size_t index) const
    {
        return choiceTitles.empty() ? choices[index] : choiceTitles[index];
    }

    bool canBeAutomatic() const
    {
        return type == ParamType::Number && std::holds_alternative<std::string_view>(initial);
    }
};

// Declares a filter's first input. `initial` is the view that a built-in step of that filter reads.
constexpr Param mainInput(std::string_view key, InputForm form, std::string_view initial = "source")
{
    return {
        .key = key,
        .label = "Input",
        .help =
            form == InputForm::Numbers
                ? "The view that is measured. Of a colour view its grey is taken, and of flow its vectors."
            : form == InputForm::Grey   ? "The view that is filtered. Of a colour view, its grey is taken."
            : form == InputForm::Colour ? "The view that is filtered, in colour."
                                        : "The view that is filtered. Its colours are filtered apart.",
        .type = ParamType::Input,
        .initial = initial,
        .form = form};
}

struct Interval {
    double low;
    double high;
};

// Empty unless the text is LOW..HIGH.
std::optional<Interval> parseRange(std::string_view text);

std::string formatRange(Interval range);

Value defaultValue(const Param& param);

// Reads a value as people type it. Throws UsageError, which names `key` and what it accepts.
// Only a chain can tell whether an input's view exists.
Value parseValue(const Param& param, std::string_view key, std::string_view text);

// Text that parseValue() reads back to the same value.
std::string formatValue(const Value& value);

// Such as "a number from 0.1 to 10".
std::string describeValues(const Param& param);

} // namespace kernelcam
