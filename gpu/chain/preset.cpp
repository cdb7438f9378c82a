#include "chain/preset.h"

#include "base/error.h"
#include "base/text.h"
#include "chain/preset_toml.h"
#include <sstream>

#include <fmt/format.h>

namespace kernelcam {
namespace {

constexpr int mostDots = 500; // This is the limit for one line.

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

// An entry is one value of the file under its full key, whether that was written with tables or with dots.
struct Entry {
    std::string key;
    const toml::node* node;

    toml::source_position place() const { return node->source().begin; }
};

void flatten(const toml::table& table, const std::string& prefix, std::vector<Entry>& entries)
{
    for (const auto& [name, node] : table) {
        const std::string key = prefix + lowerCase(name.str());
        if (const toml::table* inner = node.as_table())
            flatten(*inner, key + ".", entries);
        else
            entries.push_back({key, &node});
    }
}

std::string viewsText(const toml::node& node)
{
    const toml::array* names = node.as_array();
    if (names == nullptr)
        return textOf(node);
    std::string text;
    for (const toml::node& name : *names)
        text += fmt::format("{}{}", text.empty() ? "" : ",", textOf(name));
    return text;
}

int versionIn(const toml::node& node, const std::string& origin)
{
    for (int version = 1; version <= presetVersion; ++version) {
        if (parseNumber(textOf(node)) == version)
            return version;
    }
    throw UsageError(
        fmt::format("{}: It has version {}, and this Kernelcam reads versions up to {}. Update Kernelcam.",
                    origin, inQuotes(textOf(node)), presetVersion));
}

std::string lineFor(std::string_view key, const Value& value)
{
    const auto* text = std::get_if<std::string>(&value);
    return fmt::format("{} = {}\n", key, text != nullptr ? quotedText(*text, true) : formatValue(value));
}

// Tells whether a preset can leave this value out. It leaves out that a step is not bypassed, and that a
// step which shares another's settings has that one's input too.
bool isDefault(const Chain& chain, const Step& step, const Param& param)
{
    if (&param == &stepBypass)
        return !step.isBypassed();
    const Step& owner = chain.ownerOfSettings(step);
    return &owner != &step && step.mainInput() == owner.mainInput();
}

// A list of corners has many decimal points. Leaving those out still counts half of the dots of any key.
int dotsOfKeysIn(std::string_view line)
{
    int dots = 0;
    for (std::size_t at = line.find('.'); at != std::string_view::npos; at = line.find('.', at + 1)) {
        const std::size_t end = std::min(line.find_first_not_of("0123456789", at + 1), line.size() - 1);
        const bool isDecimal = at > 0 && std::isdigit(static_cast<unsigned char>(line[at - 1])) != 0 &&
                               end > at + 1 &&
                               std::string_view(", ;)]").find(line[end]) != std::string_view::npos;
        dots += isDecimal ? 0 : 1;
    }
    return dots;
}

// The parser recurses once for each dot of a key, without a limit of its own.
void refuseDeepKeys(std::string_view text, std::string_view origin)
{

    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (!trimmed(line).starts_with('#') && dotsOfKeysIn(line) > mostDots)
            throw UsageError(fmt::format("{}, line {}: it is nested too deeply.", origin, number));
    }
}

std::string_view hintAbout(std::string_view line)
{
    for (const std::string_view quote : {"“", "”", "„", "‘", "’"}) {
        if (line.find(quote) != std::string_view::npos)
            return "It has curly quotes, as a word processor makes. Use straight ones.";
    }
    const std::string_view value =
        trimmed(line.substr(0, line.find('#')).substr(std::min(line.find('#'), line.find('=') + 1)));
    return value.find(',') != std::string_view::npos && parseNumber(value)
               ? "A number has a decimal point here, and not a comma."
               : "Words go in quotes.";
}

} // namespace

std::string valueText(const toml::node& node)
{
    const toml::array* rows = node.as_array();
    if (rows == nullptr)
        return textOf(node);
    std::string text;
    for (const toml::node& row : *rows) {
        if (const toml::array* cells = row.as_array()) {
            for (const toml::node& cell : *cells)
                text += (cell.is_array() ? valueText(cell) : textOf(cell)) + " ";
        } else {
            text += textOf(row);
        }
        const bool isWholeRow = row.is_array() || textOf(row).find(' ') != std::string::npos;
        text += isWholeRow ? "; " : " ";
    }
    return text;
}

// Version 1 had no added steps, and no inputs except for two. Its keys are those of the standard steps, and
// each newer parameter's default is what version 1 did, so reading its keys is all the migration that it
// needs.
Preset presetOf(const toml::table& file, std::string_view origin, const std::string& folder)
{
    std::vector<Entry> entries;
    flatten(file, "", entries);
    std::ranges::sort(entries, {}, &Entry::place);

    Preset preset{{.replacesSteps = true, .folder = folder}};
    Edit::Setting views;
    for (const Entry& entry : entries) {
        const std::string& key = entry.key;
        const std::string place = fmt::format("{}, line {}", origin, entry.place().line);
        if (key == "version")
            preset.version = versionIn(*entry.node, place);
        // A line that is added at the end of a file belongs, by TOML's rules, to the last table.
        else if (key == "views" || key.ends_with(".views"))
            views = {key, viewsText(*entry.node), place};
        else if (key.ends_with(".filter"))
            preset.edit.steps.push_back({key.substr(0, key.rfind('.')), textOf(*entry.node), "", place});
        else
            preset.edit.settings.push_back({key, valueText(*entry.node), place});
    }
    try {
        preset.chain = withEdit({}, preset.edit);
    } catch (const PlacedError&) {
        throw;
    } catch (const UsageError& error) {
        // Some errors, such as a loop, cannot be blamed on one line.
        throw UsageError(fmt::format("{}: {}", origin, error.what()));
    }
    try {
        if (!views.value.empty())
            preset.views = preset.chain.parseViews(views.value);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", views.origin, error.what()));
    }
    return preset;
}

Preset parsePreset(std::string_view text, std::string_view origin, const std::string& folder)
{
    if (text.size() > maxPresetBytes)
        throw UsageError(fmt::format("{} is over 1 MiB, which is too large for a preset.", origin));
    return presetOf(parseToml(text, origin), origin, folder);
}

toml::table parseToml(std::string_view text, std::string_view origin)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
        text.substr(0, 2).find('\0') != std::string_view::npos)
        throw UsageError(fmt::format("{} is saved as UTF-16. Save it as UTF-8.", origin));
    refuseDeepKeys(text, origin);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t number = error.source().begin.line;
        const std::vector<std::string_view> lines = split(text, '\n');
        if (lowerCase(error.description()).find("utf-8") != std::string::npos)
            throw UsageError(fmt::format(
                "{} has letters in another encoding than UTF-8, such as Windows-1252. Save it as UTF-8.",
                origin));
        throw UsageError(
            fmt::format("{}, line {}: it is not valid TOML ({}). {}", origin, number, error.description(),
                        hintAbout(number >= 1 && number <= lines.size() ? lines[number - 1] : "")));
    }
}

Chain chainOfPreset(const Preset& preset, const Chain& current)
{
    return withEdit(Chain(std::vector{current.frameStep()}), preset.edit);
}

std::span<const Example> builtInPresets()
{
    static constexpr std::array presets{
#include "built_in_presets.inc"
    };
    return presets;
}

std::string quotedText(const std::string& text, bool keepsLines)
{
    const bool hasLines = keepsLines && text.find('\n') != std::string::npos && !text.starts_with('\n');
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), hasLines ? toml::format_flags::allow_multi_line_strings
                                                               : toml::format_flags::none);

    // A snapshot stores line breaks as bars, and the parser refuses a line with very many dots, so both are
    // escaped.
    std::string quoted;
    int dots = 0;
    for (const char letter : stream.view()) {
        dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
        quoted += letter == '|'                          ? "\\u007C"
                  : letter == '.' && dots > mostDots / 2 ? "\\u002E"
                                                         : std::string(1, letter);
    }
    return quoted;
}

std::string formatPreset(const Chain& chain, const Views& views, std::string_view tablePrefix,
                         std::vector<std::string>* sharedCode)
{
    std::string text = fmt::format("version = {}\nviews = [", presetVersion);
    for (const std::string& view : views)
        text += fmt::format("{}\"{}\"", &view == &views.front() ? "" : ", ", view);
    text += "]\n" + lineFor(engineFuse.key, chain.options().value(engineFuse));

    // The standard steps come first, so their keys stand above every table.
    for (const Step& step : chain.steps()) {
        if (!step.isStandard())
            text += fmt::format("\n[{}{}]\nfilter = \"{}\"\n", tablePrefix, step.name, step.filter->name);
        for (const Param* param : step.params()) {
            if (sharedCode != nullptr && param->type == ParamType::Code) {
                addMissing(*sharedCode, {step.code()});
                text += fmt::format("shared_code = {}\n",
                                    std::ranges::find(*sharedCode, step.code()) - sharedCode->begin() + 1);
            } else if (!isDefault(chain, step, *param)) {
                text += lineFor(step.keyOf(*param).substr(step.isStandard() ? 0 : step.name.size() + 1),
                                step.settings.value(*param));
            }
        }
    }
    return text;
}

} // namespace kernelcam
