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
struct View;
class Settings;

enum class ParamType : std::uint8_t {
    Number,
    Switch,
    Choice,
    Matrix,
    // The value is LOW..HIGH, between `min` and `max`. If there are `choices`, it is one of those, or any two
    // numbers.
    Range,
    // The value names a view that the step reads. If the initial value is empty, the input is optional.
    Input,
    // These four types are drawn on the picture, and held as fractions of its sides: see params/shapes.h.
    Polygons,
    Quadrilateral,
    Rectangle,
    Zones,
    Code, // These two are a program, and the file that it came from: see CodeParams.
    CodeFile,
    File,        // The value names a file that the filter reads by itself, or is empty.
    PixelLength, // The value is a length with its unit, or is empty. A ruler on the picture can set it.
    Picture,     // The value names an image, whose pixels come with each request: see core/pictures.h.
    Text,        // The value has a form of its own, which `normalise` checks. Any `choices` are suggestions.
};

// Says in which form a filter takes an input. The engine converts a picture that has another form.
enum class InputForm : std::uint8_t {
    AsItIs,
    Grey,
    Colour,
    // If the view is a picture of vectors, the filter gets those vectors. Otherwise it gets the view's grey.
    Numbers,
};

enum class NumberScale : std::uint8_t {
    Linear,
    Logarithmic, // The slider gives small values as much room as large ones.
    Quadratic,   // This is like Logarithmic, for a range that starts at 0.
    OddOrZero,   // This suits the side of a filter's window.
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

// A condition holds while `param` has one of `values`, as formatValue() writes them.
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

// Declares a parameter. Sliders, flags, presets, validation and help are all made from this one declaration.
struct Param {
    std::string_view key; // Presets and takes store this key, so renaming it needs a migration.
    std::string_view label;
    std::string_view help;
    ParamType type = ParamType::Number;
    std::variant<bool, double, std::string_view> initial{}; // A number may start as automaticValue.
    double min = 0;
    double max = 0;
    int decimals = 0; // The window shows this many decimals. If it is 0, only whole numbers are valid.
    NumberScale scale = NumberScale::Linear;
    std::string_view unit{};
    std::string_view zeroMeans{}; // The window shows this word, such as "off", in place of 0.
    std::span<const std::string_view> choices{};
    // The window shows these in place of choices whose names are not plain words.
    std::span<const std::string_view> choiceTitles{};
    std::span<const Example> gallery{};
    // A text has these two. The function returns the text's usual form, or throws UsageError with the cause.
    std::string_view accepts{};
    std::string (*normalise)(std::string_view typed) = nullptr;
    Condition appliesWhen{};
    // Tells whether the parameter has no effect, in cases that a Condition cannot express.
    bool (*isIdle)(const Settings&) = nullptr;

    // Returns the other settings that change when this one is set. A setting that the same edit names is not
    // changed.
    Assignments (*implies)(const Settings&, const Value&) = nullptr;

    InputForm form = InputForm::AsItIs;
    // If the step behind an input makes this table, the filter gets that in place of the picture: see
    // Job::tables.
    const View* table = nullptr;
    bool isLevel = false; // It is a grey level of the step's input, and is shown on that input's histogram.
    bool limitsArea = false; // It is a range of the column `area` in its step's table, and follows the thing
                             // that a user picks.
    // It is the size at which the step works, as a percentage of the picture's sides. A slow engine may lower
    // it.
    bool scalesWork = false;
    // It changes only what is learnt, so moving it leaves a frozen frame as it is.
    bool actsAsItLearns = false;
    // It acts only on frames of more than 8 bits, so the window shows it only for those.
    bool needsDeepFrame = false;
    // The window sets it to the mouse's place over the step's tile, as a share of that side.
    enum class Pointer : std::uint8_t { None, Across, Down };
    Pointer follows = Pointer::None;
    char shortcut = 0; // In the window, this key steps through the parameter's values.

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

// Declares a filter's first input. `initial` is the view that the standard step of that filter reads.
constexpr Param mainInput(std::string_view key, InputForm form, std::string_view initial = "source")
{
    return {.key = key,
            .label = "Input",
            .help = form == InputForm::Numbers ? "The view that is measured. A colour view is measured in "
                                                 "grey, and a flow view by its vectors."
                    : form == InputForm::Grey
                        ? "The view that is filtered. A colour view is turned to grey first."
                    : form == InputForm::Colour
                        ? "The view that is filtered, in colour."
                        : "The view that is filtered. Each colour channel is filtered separately.",
            .type = ParamType::Input,
            .initial = initial,
            .form = form};
}

struct Interval {
    double low;
    double high;
};

// Returns nothing unless the text is LOW..HIGH.
std::optional<Interval> parseRange(std::string_view text);

std::string formatRange(Interval range);

Value defaultValue(const Param& param);

// Reads a value as people type it. Throws UsageError, which names `key` and what it accepts.
// Only a chain can tell whether an input's view exists.
Value parseValue(const Param& param, std::string_view key, std::string_view text);

// Returns text that parseValue() reads back to the same value.
std::string formatValue(const Value& value);

// Returns words such as "a number from 0.1 to 10".
std::string describeValues(const Param& param);

} // namespace kernelcam
