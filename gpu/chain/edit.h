#pragma once

#include "base/error.h"
#include "chain/chain.h"

// Each function here makes a new chain, or throws UsageError with the cause.
namespace kernelcam {

// An edit holds changes to a chain as people write them: on a command line, in a preset, or through the
// library.
struct Edit {
    struct NewStep {
        std::string name;
        std::string filter;
        std::string input{};  // If it is empty, the step reads the source.
        std::string origin{}; // Errors begin with this place, such as "'a.toml', line 3".
        std::string after{};  // If there is no `input`, the step reads the usual output of this one.
    };

    struct Setting {
        std::string key;
        std::string value;
        std::string origin{};
    };

    std::vector<NewStep> steps{};
    std::vector<Setting> settings{};
    // If this is set, a new step replaces an added step of the same name. Otherwise the clash is an
    // error.
    bool replacesSteps = false;

    // Relative file names start from this folder. If it is empty, they start from the current folder.
    std::string folder{};

    bool isEmpty() const { return steps.empty() && settings.empty(); }
};

// These read "NAME=FILTER[:INPUT]" and "KEY=VALUE".
Edit::NewStep parseNewStep(std::string_view text);
Edit::Setting parseSetting(std::string_view text);

// The message of this error begins with the origin of the step or the setting that is wrong.
class PlacedError : public UsageError {
public:
    using UsageError::UsageError;
};

// Adds the steps, and then makes all the settings as one change, so their order does not matter.
Chain withEdit(const Chain& chain, const Edit& edit);
Chain withSetting(const Chain& chain, std::string key, std::string value);

// Removes a step. Any step that read it then reads the removed step's input. If it stood in for a standard
// step, that takes its place again. A standard step that is removed or renamed is made afresh, and is unread.
Chain withoutStep(const Chain& chain, std::string_view name);
Chain withStepRenamed(const Chain& chain, std::string_view name, std::string_view newName);

// Returns the name that a view of the chain has once a step is renamed.
std::string renamedView(const Chain& chain, const std::string& view, std::string_view step,
                        std::string_view newName);

// Returns a valid step name that is as close as possible to a file's stem, and is neither reserved nor among
// `taken`.
std::string stepNameFor(std::string_view stem, const std::vector<std::string>& taken);

// Returns a name for a new step of this filter that the chain does not use yet, such as "blur-2".
std::string unusedName(const Chain& chain, const Filter& filter);

} // namespace kernelcam
