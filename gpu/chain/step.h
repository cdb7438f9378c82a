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

struct Recipe;

// A step is one use of a filter in a chain.
struct Step {
    std::string name;
    const Filter* filter;
    Settings settings{}; // The step's inputs are among its settings.

    // A step's views and keys begin with its name, as in `m.overlay` and `m.mog2.history`. A standard step
    // has the shorter names that its filter declares: see chain/standard_steps.h. Its chain fills in these
    // two.
    const Recipe* recipe = nullptr;
    std::vector<const View*> viewsWithOwnNames{};

    bool operator==(const Step&) const = default;

    bool isStandard() const { return recipe != nullptr; }

    std::string title() const;
    bool offers(const View& view) const
    {
        return view.chooseName == nullptr || !view.chooseName(settings).empty();
    }
    std::string nameOf(const View& view) const;
    std::string mainView() const { return nameOf(*filter->views.front()); }

    // Returns a view's title for its tile, such as "Blurred", or with its detail "Blurred, σ 2".
    std::string titleOf(const View& view) const;
    std::string detailedTitleOf(const View& view) const;
    std::string titleOf(const PassInfo& pass) const;

    // These give the parameters that can be set on this step, and the key of each.
    std::vector<const Param*> params() const;
    std::string keyOf(const Param& param) const;

    // A step that reads no view gives the source, which it shows when bypassed.
    std::string mainInput() const;
    // Returns the view that the next step reads, unless it is told otherwise.
    std::string usualOutput() const;
    Views inputs() const;
    std::string code() const { return filter->code != nullptr ? settings.text(*filter->code->text) : ""; }
    bool isBypassed() const { return settings.isOn(stepBypass); }
};

} // namespace kernelcam
