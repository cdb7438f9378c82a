#pragma once

#include "chain/chain.h"

// Each function here makes a new chain, or throws UsageError with the cause.
namespace kernelcam {

// Changes to a chain as people write them: on a command line, in a preset, or through the library.
struct Edit {
    struct NewStep {
        std::string name;
        std::string filter;
        std::string input{};  // If it is empty, the step reads the source.
        std::string origin{}; // Where it was written, such as "'a.toml', line 3". An error begins with this.
    };

    struct Setting {
        std::string key;
        std::string value;
        std::string origin{};
    };

    std::vector<NewStep> steps{};
    std::vector<Setting> settings{};
    bool replacesSteps =
        false; // A new step takes the place of an added one with its name, and is not refused.

    std::string folder{}; // Files are named from here. If it is empty, that is the current folder.

    bool isEmpty() const { return steps.empty() && settings.empty(); }
};

// These read "NAME=FILTER[:INPUT]" and "KEY=VALUE".
Edit::NewStep parseNewStep(std::string_view text);
Edit::Setting parseSetting(std::string_view text);

// Adds the steps, and then makes all the settings as one change, so their order does not matter.
Chain withEdit(const Chain& chain, const Edit& edit);
Chain withSetting(const Chain& chain, std::string key, std::string value);

// Whatever read the step reads its input instead.
Chain withoutStep(const Chain& chain, std::string_view name);
Chain withStepRenamed(const Chain& chain, std::string_view name, std::string_view newName);

// The name that a view has once its step is renamed.
std::string renamedView(const std::string& view, std::string_view step, std::string_view newName);

// A valid name that is as near as can be to a file's stem, and that is neither reserved nor among `taken`.
std::string stepNameFor(std::string_view stem, const std::vector<std::string>& taken);

// A name for a new step of this filter that the chain does not use yet, such as "blur-2".
std::string unusedName(const Chain& chain, const Filter& filter);

} // namespace kernelcam
