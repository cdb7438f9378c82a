#include "engine/preset.h"

#include "core/error.h"
#include "core/text.h"
#include "filters/registry.h"

#include <fmt/format.h>
#include <toml++/toml.h>

namespace kernelcam {
namespace {

constexpr int presetVersion = 1;

std::string textOf(const toml::node& node)
{
    if (const auto* text = node.as_string())
        return text->get();
    if (const auto* flag = node.as_boolean())
        return formatValue(flag->get());
    if (const auto number = node.value<double>())
        return formatValue(*number);
    return node.is_array() ? "[...]" : "(neither a number, a word nor a switch)";
}

// A matrix may also be a list of rows, or a single row.
std::string matrixText(const toml::node& node)
{
    const toml::array* rows = node.as_array();
    if (rows == nullptr)
        return textOf(node);
    std::string text;
    for (const toml::node& row : *rows) {
        if (const toml::array* cells = row.as_array()) {
            for (const toml::node& cell : *cells)
                text += textOf(cell) + " ";
        } else {
            text += textOf(row);
        }
        const bool isWholeRow = row.is_array() || textOf(row).find(' ') != std::string::npos;
        text += isWholeRow ? "; " : " ";
    }
    return text;
}

Views readViews(const toml::node& node)
{
    const toml::array* names = node.as_array();
    if (names == nullptr)
        return parseViews(textOf(node));
    Views views;
    for (const toml::node& name : *names)
        addMissing(views, {&findView(textOf(name))});
    return views;
}

void readEntry(const std::string& key, const toml::node& node, Preset& preset)
{
    if (key == "version") {
        if (parseNumber(textOf(node)) != presetVersion) {
            throw UsageError(
                fmt::format("It has version {}, and this Kernelcam reads version {}. Update Kernelcam.",
                            inQuotes(textOf(node)), presetVersion));
        }
    } else if (key == "views" || key.ends_with(".views")) { // TOML files a last line under the last table.
        preset.views = readViews(node);
    } else {
        const Param& param = findParam(key);
        preset.assignments.push_back(
            {&param, parseValue(param, param.type == ParamType::Matrix ? matrixText(node) : textOf(node))});
    }
}

// The parser recurses once for each dot of a key, without a limit of its own.
void refuseDeepKeys(std::string_view text, std::string_view origin)
{
    constexpr int mostDots = 500;
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (!trimmed(line).starts_with('#') && std::ranges::count(line, '.') > mostDots)
            throw UsageError(
                fmt::format("{}, line {}: it is nested too deeply to be a preset.", origin, number));
    }
}

} // namespace

Preset parsePreset(std::string_view text, std::string_view origin)
{
    if (text.size() > maxPresetBytes)
        throw UsageError(fmt::format("{} is over 1 MiB, which is too large for a preset.", origin));
    refuseDeepKeys(text, origin);

    Preset preset;
    toml::source_index line = 0;
    try {
        const auto read = [&](const std::string& key, const toml::node& node) {
            line = node.source().begin.line;
            readEntry(lowerCase(key), node, preset);
        };
        for (const auto& [group, node] : toml::parse(text)) {
            if (const toml::table* table = node.as_table()) {
                for (const auto& [name, value] : *table)
                    read(fmt::format("{}.{}", group.str(), name.str()), value);
            } else {
                read(std::string(group.str()), node);
            }
        }
    } catch (const toml::parse_error& error) {
        throw UsageError(fmt::format("{}, line {}: it is not valid TOML ({}). Words go in quotes.", origin,
                                     error.source().begin.line, error.description()));
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}, line {}: {}", origin, line, error.what()));
    }
    return preset;
}

std::span<const Example> builtInPresets()
{
    static constexpr std::array presets{
#include "built_in_presets.inc"
    };
    return presets;
}

std::string formatPreset(const Settings& settings, const Views& views)
{
    std::string text = fmt::format("version = {}\nviews = [", presetVersion);
    for (const View* view : views)
        text += fmt::format("{}\"{}\"", view == views.front() ? "" : ", ", view->name);
    text += "]\n";
    for (const Param* param : allParams()) {
        const std::string_view quote =
            std::holds_alternative<std::string>(settings.value(*param)) ? "\"" : "";
        text += fmt::format("{0} = {1}{2}{1}\n", param->key, quote, settings.text(*param));
    }
    return text;
}

} // namespace kernelcam
