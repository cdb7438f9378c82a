#include "chain/edit.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "chain/preset_store.h"
#include "chain/standard_steps.h"
#include "core/pictures.h"
#include "filters/registry.h"
#include <cmath>

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <utility>

namespace kernelcam {
namespace {

constexpr std::size_t longestName = 40;
constexpr std::string_view lettersOfNames = "abcdefghijklmnopqrstuvwxyz0123456789-_";

template <typename Action> void blaming(const std::string& origin, Action action)
try {
    action();
} catch (const UsageError& error) {
    if (origin.empty())
        throw;
    throw PlacedError(fmt::format("{}: {}", origin, error.what()));
}

// A step's name is also used in keys, in file names and as a field name in MATLAB, so only plain characters
// are allowed.
std::string checkedName(std::string_view typed, const std::vector<Step>& steps)
{
    std::string name = lowerCase(trimmed(typed));
    if (name.empty() || name.size() > longestName || name[0] < 'a' || name[0] > 'z' ||
        name.find_first_not_of(lettersOfNames) != std::string::npos) {
        throw UsageError(
            fmt::format("A step cannot be named {}. Start with a letter from a to z, and use up to {} "
                        "such letters, digits, hyphens and underscores.",
                        inQuotes(typed), longestName));
    }
    if (isReservedName(name))
        throw UsageError(
            fmt::format("The name {} is reserved for a view or a key. Choose another.", inQuotes(name)));
    if (std::ranges::any_of(steps, [&](const Step& step) { return step.name == name && !step.isStandard(); }))
        throw UsageError(
            fmt::format("There is a step named {} already. Choose another name.", inQuotes(name)));
    return name;
}

// The new step reads the source for now, because its true input may be a step that is added after it.
void addStep(std::vector<Step>& steps, const Edit::NewStep& wanted)
{
    Step step{checkedName(wanted.name, steps), &findFilter(wanted.filter)};
    if (step.filter->readsFrame())
        throw UsageError(fmt::format("The step {} cannot be added: only the step {} reads the frame.",
                                     inQuotes(step.name), step.filter->name));
    if (std::ranges::count(steps, false, &Step::isStandard) == maxAddedSteps)
        throw UsageError(fmt::format("The step {} is one too many: a chain can have {} added steps.",
                                     inQuotes(step.name), maxAddedSteps));
    if (const Param* input = step.filter->mainInput())
        step.settings.set(*input, steps.front().mainView());
    steps.push_back(std::move(step));
}

std::vector<Step> withNewSteps(std::vector<Step> steps, const Edit& edit)
{
    for (const Edit::NewStep& wanted : edit.replacesSteps ? edit.steps : std::vector<Edit::NewStep>()) {
        std::erase_if(steps, [name = lowerCase(trimmed(wanted.name))](const Step& step) {
            return !step.isStandard() && step.name == name;
        });
    }
    for (const Edit::NewStep& wanted : edit.steps)
        blaming(wanted.origin, [&] { addStep(steps, wanted); });
    return steps;
}

// A snapshot holds only the name of a reference. One that was cut out in the window is then not beside it.
std::string locatePicture(const std::string& name, const std::string& folder)
{
    std::error_code ignored;
    const std::string beside = locateFile(name, folder);
    const std::string cutOut = locateFile(name, referenceFolder());
    return !std::filesystem::exists(beside, ignored) && std::filesystem::exists(cutOut, ignored) ? cutOut
                                                                                                 : beside;
}

Value valueFor(const Chain& chain, const Control& control, std::string_view text, const std::string& folder)
{
    if (control.param->type == ParamType::File && !text.empty())
        return locateFile(std::string(text), folder);
    if (control.param->type == ParamType::Picture && namesPictureFile(text))
        return locatePicture(std::string(text), folder);
    if (control.param->type != ParamType::Input)
        return parseValue(*control.param, control.key, text);
    if (control.param->isOptionalInput() && trimmed(text).empty())
        return std::string();
    std::string view;
    try {
        view = chain.exactName(text);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("The step {} cannot read {}: {}", inQuotes(control.step->name),
                                     inQuotes(text), error.what()));
    }
    // A step that measures vectors names their picture, so that it has one to pass on if it is bypassed.
    const auto [maker, named] = chain.view(view);
    if (named == control.param->table)
        return maker->mainView();
    for (const View* picture : maker->filter->views) {
        if (control.param->form == InputForm::Numbers && picture->numbers == named)
            return maker->nameOf(*picture);
    }
    return view;
}

bool isCode(const Param& param)
{
    return param.type == ParamType::Code || param.type == ParamType::CodeFile;
}

// A slider that the new code still has stays where the user put it, unless its default has changed.
void replaceCode(Step& step, const std::string& text)
{
    if (text.size() > maxCodeBytes)
        throw UsageError(fmt::format("The code of the step {} is over {} KiB. Make it shorter.",
                                     inQuotes(step.name), maxCodeBytes >> 10));
    const Settings before = step.settings;
    const std::vector<const Param*> old = step.filter->declaredParams(before);
    for (const Param* param : old)
        step.settings.set(*param, defaultValue(*param));
    step.settings.set(*step.filter->code->text, text);
    for (const Param* param : step.filter->declaredParams(step.settings)) {
        const auto same = std::ranges::find(old, param->key, &Param::key);
        if (same == old.end() || (*same)->initial != param->initial)
            continue;
        if (param->type != ParamType::Number) {
            step.settings.set(*param, before.value(**same));
            continue;
        }
        const double value = std::clamp(before.number(**same), param->min, param->max);
        step.settings.set(*param, param->decimals == 0 ? std::trunc(value) : value);
    }
}

// Code is set before all else, because it declares parameters that the rest of the edit may name.
Chain withCode(const Chain& chain, const Edit& edit)
{
    std::vector<Step> steps = chain.steps();
    std::size_t bytes = 0;
    for (Step& step : steps) {
        const CodeParams* code = step.filter->code;
        if (code == nullptr)
            continue;
        const auto lastFor = [&](const Param* param) {
            const Edit::Setting* last = nullptr;
            for (const Edit::Setting& setting : edit.settings)
                last = lowerCase(trimmed(setting.key)) == step.keyOf(*param) ? &setting : last;
            return last;
        };
        const Edit::Setting* file = lastFor(code->file);
        if (file != nullptr)
            step.settings.set(*code->file, file->value.empty() ? "" : code->locate(file->value, edit.folder));
        if (const Edit::Setting* text = lastFor(code->text))
            blaming(text->origin, [&] { replaceCode(step, text->value); });
        else if (file != nullptr && !file->value.empty())
            blaming(file->origin, [&] { replaceCode(step, code->load(step.settings.text(*code->file))); });
        bytes += step.code().size();
    }
    // The chain must stay small enough to be saved as a preset.
    if (bytes > 4 * maxCodeBytes)
        throw UsageError(fmt::format("The steps would have over {} KiB of code together. Remove one.",
                                     4 * maxCodeBytes >> 10));
    return steps == chain.steps() ? chain : Chain(std::move(steps), chain.options());
}

// Replaces each input that reads a view of the step with what `replace` returns for it.
template <typename Replace>
void rewire(std::vector<Step>& steps, const Chain& chain, const Step& step, Replace replace)
{
    for (Step& reader : steps) {
        for (const Param* param : reader.filter->params) {
            if (param->type == ParamType::Input && !reader.settings.text(*param).empty() &&
                chain.view(reader.settings.text(*param)).step == &step)
                reader.settings.set(*param, replace(reader.settings.text(*param)));
        }
    }
}

const Step& stepThatFilters(const Chain& chain, std::string_view name)
{
    const Step& step = chain.step(name);
    if (step.filter->readsFrame())
        throw UsageError(fmt::format(
            "The step {} reads the frame for all the others, so it must stay as it is.", step.name));
    return step;
}

std::string inputFor(const Chain& chain, const Edit::NewStep& step)
{
    return step.input.empty() && !step.after.empty() ? chain.step(step.after).usualOutput() : step.input;
}

} // namespace

Edit::NewStep parseNewStep(std::string_view text)
{
    const std::size_t equals = text.find('=');
    const std::size_t colon = text.find(':', equals);
    if (equals == std::string_view::npos || colon == text.size() - 1) {
        throw UsageError(fmt::format(
            "The step {} is not complete. Write NAME=FILTER or NAME=FILTER:INPUT, as in soft=blur:source.",
            inQuotes(text)));
    }
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1, colon - equals - 1)),
            colon == std::string_view::npos ? "" : std::string(text.substr(colon + 1))};
}

Edit::Setting parseSetting(std::string_view text)
{
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw UsageError(
            fmt::format("The setting {} has no value. Write KEY=VALUE, as in blur.sigma=2.", inQuotes(text)));
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

Chain withEdit(const Chain& chain, const Edit& edit)
{
    const Chain named = withCode(
        edit.steps.empty() ? chain : Chain(withNewSteps(chain.steps(), edit), chain.options()), edit);
    std::map<const Step*, Assignments> assignments;
    const auto read = [&](const Edit::Setting& setting) {
        blaming(setting.origin, [&] {
            const Control& control = named.control(setting.key);
            if (!isCode(*control.param))
                assignments[control.step].push_back(
                    {control.param, valueFor(named, control, setting.value, edit.folder)});
        });
    };
    for (const Edit::NewStep& step : edit.steps) {
        // Each step is offered the one before it as its input, and a step that reads nothing declines.
        if (const std::string input = inputFor(named, step);
            !input.empty() && named.step(step.name).filter->mainInput() != nullptr)
            read({named.step(step.name).name + ".input", input, step.origin});
    }
    std::ranges::for_each(edit.settings, read);

    // A step that shares another's settings also reads what that one does, until it is given an input of its
    // own.
    std::vector<Step> steps = named.steps();
    for (Step& step : steps) {
        const Step& before = *named.findStep(step.name);
        if (const Step& owner = named.ownerOfSettings(before);
            &owner != &before && owner.mainInput() == step.mainInput())
            step.settings.set(*step.filter->mainInput(),
                              std::ranges::find(steps, owner.name, &Step::name)->mainInput());
        step.settings.apply(assignments[&before]);
    }
    Settings options = chain.options();
    options.apply(assignments[nullptr]);
    return Chain(std::move(steps), std::move(options));
}

Chain withSetting(const Chain& chain, std::string key, std::string value)
{
    return withEdit(chain, {.settings = {{std::move(key), std::move(value)}}});
}

Chain withoutStep(const Chain& chain, std::string_view name)
{
    const Step& step = stepThatFilters(chain, name);
    std::vector<Step> steps = chain.steps();
    rewire(steps, chain, step, [&](const std::string& view) {
        return !step.isStandard() && isStandardName(view) ? view : step.mainInput();
    });
    std::erase(steps, step);
    return Chain(std::move(steps), chain.options());
}

Chain withStepRenamed(const Chain& chain, std::string_view name, std::string_view newName)
{
    const Step& step = stepThatFilters(chain, name);
    if (lowerCase(trimmed(newName)) == step.name)
        return chain;
    const std::string checked = checkedName(newName, chain.steps());
    std::vector<Step> steps = chain.steps();
    rewire(steps, chain, step,
           [&](const std::string& view) { return renamedView(chain, view, step.name, checked); });
    Step& renamed = *std::ranges::find(steps, step.name, &Step::name);
    renamed.name = checked;
    renamed.recipe = nullptr;
    return Chain(std::move(steps), chain.options());
}

std::string renamedView(const Chain& chain, const std::string& view, std::string_view step,
                        std::string_view newName)
{
    const std::optional<Port> port = chain.findView(view);
    if (!port || port->step->name != step)
        return view;
    return Step{std::string(newName), port->step->filter, port->step->settings}.nameOf(*port->view);
}

std::string stepNameFor(std::string_view stem, const std::vector<std::string>& taken)
{
    std::string name;
    for (const char letter : lowerCase(stem)) {
        // A character of several bytes in UTF-8 becomes one hyphen.
        if ((static_cast<unsigned char>(letter) & 0xC0) != 0x80)
            name += lettersOfNames.find(letter) == std::string_view::npos ? '-' : letter;
    }
    if (name.empty() || name[0] < 'a' || name[0] > 'z')
        name.insert(0, "code-");
    name.resize(std::min(name.size(), longestName));
    const std::string plain = name;
    for (int number = 1; isReservedName(name) || contains(taken, name); ++number) {
        const std::string ending = number == 1 ? "-code" : fmt::format("-code-{}", number);
        name = plain.substr(0, longestName - ending.size()) + ending;
    }
    return name;
}

std::string unusedName(const Chain& chain, const Filter& filter)
{
    std::string name(filter.name);
    for (int number = 2; isReservedName(name) || chain.findView(name); ++number)
        name = fmt::format("{}-{}", filter.name, number);
    return name;
}

} // namespace kernelcam
