#pragma once

#include "core/param.h"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace kernelcam {

// A value for every parameter: its default until it is set.
class Settings {
public:
    Value value(const Param& param) const;
    double number(const Param& param) const { return std::get<double>(value(param)); }
    float real(const Param& param) const { return static_cast<float>(number(param)); }
    int whole(const Param& param) const { return static_cast<int>(number(param)); }
    std::optional<double> unlessAutomatic(const Param& param) const;
    bool isOn(const Param& param) const { return std::get<bool>(value(param)); }
    std::string text(const Param& param) const { return formatValue(value(param)); }

    // A choice as the enumerator at the same position.
    template <typename Enum> Enum choice(const Param& param) const
    {
        return static_cast<Enum>(choiceIndex(param));
    }

    bool applies(const Param& param) const;

    // Takes one edit (a slider's move, a preset, a command line), with what it implies.
    void apply(std::span<const Assignment> edit);

    // Sets one value, and nothing that it implies.
    void set(const Param& param, const Value& value);

    // The shortest edit that turns these into `target`.
    Assignments editTowards(const Settings& target) const;

    // With a variant's own choice; for any other view, the same.
    Settings variedFor(const View& view) const;

    bool operator==(const Settings&) const = default;

private:
    int choiceIndex(const Param& param) const;

    std::map<const Param*, Value> changed_;
};

} // namespace kernelcam
