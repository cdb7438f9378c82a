#pragma once

#include "core/param.h"

#include <map>
#include <span>
#include <vector>

namespace kernelcam {

struct Assignment {
    const Param* param;
    Value value;
};
using Assignments = std::vector<Assignment>;

// A value for every parameter: its default until it is set.
class Settings {
public:
    Value value(const Param& param) const;
    double number(const Param& param) const { return std::get<double>(value(param)); }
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

    bool operator==(const Settings&) const = default;

private:
    int choiceIndex(const Param& param) const;
    void set(const Param& param, const Value& value);

    std::map<const Param*, Value> changed_;
};

} // namespace kernelcam
