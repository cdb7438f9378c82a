#pragma once

#include "core/filter.h"

namespace kernelcam {

// Views are listed by their names.
using Views = std::vector<std::string>;

// Every step that has an input has this parameter too.
inline constexpr Param stepBypass{
    .key = "bypass",
    .label = "Bypass",
    .help = "Passes the step's input on unchanged, in place of each of its pictures.",
    .type = ParamType::Switch,
    .initial = false,
};

// A step is one use of a filter in a chain.
struct Step {
    std::string name;
    const Filter* filter;
    Settings settings{}; // The step's inputs are among its settings.

    // A built-in step is in every chain. It knows its views and keys by the names that its filter declares,
    // such as `blurred` and `mog2.history`. Any other step puts its own name first: `soft`, `m.mog2.history`.
    bool isBuiltIn = false;

    // A built-in step may follow another of the same filter, so that methods can stand side by side. It then
    // has that step's settings, except for one that is fixed.
    struct Following {
        std::string_view leader;
        const Param* fixed;
        std::string_view title;

        bool operator==(const Following&) const = default;
    };
    std::optional<Following> following{};

    bool operator==(const Step&) const = default;

    std::string title() const;
    std::string nameOf(const View& view) const;
    std::string mainView() const { return nameOf(*filter->views.front()); }

    // Returns a view's title for its tile, such as "Blurred", or with its detail "Blurred, σ 2".
    std::string titleOf(const View& view) const;
    std::string detailedTitleOf(const View& view) const;

    // These give the parameters that can be set on this step, and the key of each.
    std::vector<const Param*> params() const;
    std::string keyOf(const Param& param) const;

    std::string
    mainInput() const; // A step that reads no view gives the source, which it shows when bypassed.
    Views inputs() const;
    std::string code() const { return filter->code != nullptr ? settings.text(*filter->code->text) : ""; }
    bool isBypassed() const { return settings.isOn(stepBypass); }
};

} // namespace kernelcam
