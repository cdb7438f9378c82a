#include "cli/commands.h"
#include "cli/json_output.h"
#include "engine/preset.h"
#include "filters/registry.h"

namespace kernelcam {
namespace {

Json describe(const Param& param)
{
    constexpr std::array typeNames{"number", "switch", "choice", "matrix"};
    Json json{{"key", param.key},
              {"label", param.label},
              {"type", typeNames.at(static_cast<std::size_t>(param.type))},
              {"default", std::visit([](const auto& value) { return Json(value); }, defaultValue(param))},
              {"accepts", describeValues(param)},
              {"unit", param.unit},
              {"help", param.help}};
    if (param.type == ParamType::Number) {
        json["min"] = param.min;
        json["max"] = param.max;
        json["allows_auto"] = param.canBeAutomatic();
    } else if (param.type == ParamType::Choice) {
        json["choices"] = std::vector(param.choices.begin(), param.choices.end());
    }
    if (const auto [other, values] = param.appliesWhen; other != nullptr)
        json["applies_when"] = {{"key", other->key}, {"values", std::vector(values.begin(), values.end())}};
    return json;
}

} // namespace

int runParams(const CommandLine& line)
{
    if (line.json) {
        Json json;
        for (const Param* param : allParams())
            json["params"].push_back(describe(*param));
        for (const View* view : allViews()) {
            json["views"].push_back({{"name", view->name},
                                     {"title", view->title},
                                     {"workspace", view->workspace},
                                     {"format", formatName(view->format)},
                                     {"help", view->help}});
        }
        for (const Example& preset : builtInPresets())
            json["presets"].push_back(preset.title);
        printJson(json);
        return exitDone;
    }
    fmt::print("Parameters, for --set KEY=VALUE and for presets\n");
    for (const Param* param : allParams()) {
        fmt::print("\n  {:<24}{}; default {}\n  {:<24}{}\n", param->key, describeValues(*param),
                   formatValue(defaultValue(*param)), "", param->help);
    }
    fmt::print("\nViews, for --views A,B\n\n");
    for (const View* view : allViews())
        fmt::print("  {:<24}{}\n", view->name, view->help);
    fmt::print("\nBuilt-in presets, for --preset NAME\n\n");
    for (const auto& [name, text] : builtInPresets())
        fmt::print("  {:<24}{}\n", name, text.substr(2, text.find('\n') - 2)); // Its opening comment.
    return exitDone;
}

} // namespace kernelcam
