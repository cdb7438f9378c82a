#include "chain/dependencies.h"
#include "chain/preset.h"
#include "cli/commands.h"
#include "filters/registry.h"
#include "run/json_output.h"
#include <array>
#include <fmt/format.h>

namespace kernelcam {
namespace {

Json describe(const Chain& chain, const Control& control)
{
    constexpr std::array typeNames{"number",   "switch",  "choice",    "matrix", "range", "input",
                                   "polygons", "corners", "rectangle", "zones",  "code",  "file",
                                   "file",     "length",  "file",      "text"};
    static_assert(typeNames.size() == static_cast<std::size_t>(ParamType::Text) + 1);
    const Param& param = *control.param;
    Json json{{"key", control.key},
              {"label", param.label},
              {"type", typeNames.at(static_cast<std::size_t>(param.type))},
              {"default", param.type == ParamType::Code
                              ? Json("an example")
                              : std::visit([](const auto& value) { return Json(value); },
                                           chain.settingsOf(control).value(param))},
              {"accepts", describeValues(param)},
              {"unit", param.unit},
              {"help", param.help}};
    if (param.type == ParamType::Number) {
        json["min"] = param.min;
        json["max"] = param.max;
        json["allows_auto"] = param.canBeAutomatic();
    } else if (param.type == ParamType::Range && param.choices.empty()) {
        json["min"] = param.min;
        json["max"] = param.max;
    } else if (param.type == ParamType::Choice) {
        json["choices"] = std::vector(param.choices.begin(), param.choices.end());
    } else if (param.type == ParamType::Input) {
        json["choices"] = possibleInputs(chain, *control.step);
    }
    if (const auto [other, values] = param.appliesWhen; other != nullptr)
        json["applies_when"] = {{"key", control.step->keyOf(*other)},
                                {"values", std::vector(values.begin(), values.end())}};
    return json;
}

// Describes a filter's keys and views as they are for a step that is added under the name NAME.
Json describe(const Filter& filter)
{
    const Chain chain = withEdit({}, {.steps = {{"name", std::string(filter.name)}}});
    const Step& step = chain.steps().back();
    const auto general = [&](const std::string& name) { return "NAME" + name.substr(step.name.size()); };
    Json json{{"name", filter.name}, {"title", filter.title}, {"group", filter.group}, {"help", filter.help}};
    for (const View* view : filter.views) {
        if (!view->isTable() && step.offers(*view))
            json["views"].push_back(general(step.nameOf(*view)));
    }
    for (const Param* param : step.params()) {
        if (contains(filter.declaredParams(step.settings), param))
            continue;
        Json described = describe(chain, chain.control(step.keyOf(*param)));
        described["key"] = general(step.keyOf(*param));
        if (described.contains("applies_when"))
            described["applies_when"]["key"] = general(described["applies_when"]["key"]);
        json["params"].push_back(std::move(described));
    }
    return json;
}

Json describeAll()
{
    const Chain chain;
    Json json;
    for (const Control& control : chain.controls())
        json["params"].push_back(describe(chain, control));
    for (const std::string& name : chain.pictures()) {
        const Port port = chain.view(name);
        json["views"].push_back({{"name", name},
                                 {"title", port.title()},
                                 {"group", port.step->filter->group},
                                 {"format", formatName(port.view->format)},
                                 {"help", port.view->help}});
    }
    for (const Filter& filter : allFilters()) {
        if (!filter.readsFrame())
            json["filters"].push_back(describe(filter));
    }
    for (const Example& preset : builtInPresets())
        json["presets"].push_back(preset.title);
    return json;
}

void printParam(const Json& param)
{
    const Json& initial = param["default"];
    const std::string shown = initial.is_string()    ? initial.get<std::string>()
                              : initial.is_boolean() ? formatValue(initial.get<bool>())
                                                     : formatValue(initial.get<double>());
    fmt::print("\n  {:<24}{}; default {}\n  {:<24}{}\n", param["key"].get<std::string>(),
               param["accepts"].get<std::string>(), shown, "", param["help"].get<std::string>());
}

void printNames(const Json& items)
{
    for (const Json& item : items)
        fmt::print("  {:<24}{}\n", item["name"].get<std::string>(), item["help"].get<std::string>());
}

} // namespace

int runParams(const CommandLine& line)
{
    const Json all = describeAll();
    if (line.json) {
        printJson(all);
        return exitDone;
    }

    fmt::print("Filters, for --add NAME=FILTER[:INPUT]. Such a step's keys begin with its NAME, as in "
               "NAME.sigma\n\n");
    printNames(all["filters"]);
    fmt::print("\nParameters, for --set KEY=VALUE and for presets\n");
    std::ranges::for_each(all["params"], printParam);
    for (const Json& filter : all["filters"]) {
        if (Chain().findStep(filter["name"].get<std::string>()) != nullptr)
            continue;
        fmt::print("\nParameters of an added {} step\n", filter["name"].get<std::string>());
        std::ranges::for_each(filter["params"], printParam);
    }
    fmt::print("\nViews, for --views A,B\n\n");
    printNames(all["views"]);
    fmt::print("\nBuilt-in presets, for --preset NAME\n\n");
    // This prints the kernel's opening comment.
    for (const auto& [name, text] : builtInPresets())
        fmt::print("  {:<24}{}\n", name, text.substr(2, text.find('\n') - 2));
    return exitDone;
}

} // namespace kernelcam
