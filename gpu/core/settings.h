#pragma once

#include "core/param.h"

#include <optional>

namespace kernelcam {

// One step's value for each of its parameters: the default until it is set.
class Settings {
public:
    Value value(const Param& param) const;
    double number(const Param& param) const;
    float real(const Param& param) const { return static_cast<float>(number(param)); }
    int whole(const Param& param) const { return static_cast<int>(number(param)); }
    std::optional<double> unlessAutomatic(const Param& param) const;
    bool isOn(const Param& param) const;
    std::string text(const Param& param) const;
    Interval range(const Param& param) const; // For a range that has no words to choose from.

    // A choice as the enumerator at the same position.
    template <typename Enum> Enum choice(const Param& param) const
    {
        return static_cast<Enum>(choiceIndex(param));
    }

    // Whether the parameter has any effect under the other settings.
    bool applies(const Param& param) const;

    // Takes one edit (a slider's move, a preset, a command line), with what it implies.
    void apply(std::span<const Assignment> edit);

    // Sets one value, and nothing that it implies.
    void set(const Param& param, const Value& value);

    // The shortest edit that turns these into `target`.
    Assignments editTowards(const Settings& target) const;

    bool operator==(const Settings& other) const;

private:
    int choiceIndex(const Param& param) const;

    Assignments changed_;
};

} // namespace kernelcam
