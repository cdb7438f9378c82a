#pragma once

#include "params/param.h"

#include <optional>

namespace kernelcam {

// Holds one step's value for each of its parameters. A value is the default until it is set.
class Settings {
public:
    Value value(const Param& param) const;
    double number(const Param& param) const;
    float real(const Param& param) const { return static_cast<float>(number(param)); }
    int whole(const Param& param) const { return static_cast<int>(number(param)); }
    std::optional<double> unlessAutomatic(const Param& param) const;
    bool isOn(const Param& param) const;
    std::string text(const Param& param) const;
    Interval range(const Param& param) const; // This is only for a range parameter that has no `choices`.

    // Returns the enumerator whose position is that of the chosen value.
    template <typename Enum> Enum choice(const Param& param) const
    {
        return static_cast<Enum>(choiceIndex(param));
    }

    // Tells whether the parameter has any effect under the other settings.
    bool applies(const Param& param) const;

    // Applies one edit, such as a slider's move, a preset or a command line, together with the values that it
    // implies.
    void apply(std::span<const Assignment> edit);

    // Sets one value, and nothing that it implies.
    void set(const Param& param, const Value& value);

    // Returns the shortest edit that turns these settings into `target`.
    Assignments editTowards(const Settings& target) const;

    bool operator==(const Settings& other) const;

private:
    int choiceIndex(const Param& param) const;

    Assignments changed_;
};

} // namespace kernelcam
