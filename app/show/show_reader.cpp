#include "base/paths.h"
#include "base/text.h"
#include "chain/preset_store.h"
#include "chain/preset_toml.h"
#include "common/numbered_name.h"
#include "show/show_file.h"
#include "source/scene/scene_source.h"
#include "source/source_spec.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {

namespace {

const std::vector<std::string_view> slideKeys{
    "source", "frozen", "time",   "frame",  "preset",  "chain", "views", "zoom",     "centre", "probe",
    "pinned", "wipe",   "engine", "timing", "caption", "text",  "notes", "exercise", "seconds"};

// Each value is read as a filter's parameter would be, so it may be typed in the same ways.
class SlideReader {
public:
    SlideReader(const toml::table& table, std::string_view origin, Path folder)
        : origin_(origin), folder_(std::move(folder))
    {
        for (const auto& [typed, node] : table) {
            const std::string key = lowerCase(typed.str()) == "center" ? "centre" : lowerCase(typed.str());
            if (!contains(slideKeys, key))
                refuse(node, fmt::format("A slide has no key {}. Give one of {}.", inQuotes(typed.str()),
                                         fmt::join(slideKeys, ", ")));
            if (!nodes_.emplace(key, &node).second)
                refuse(node, fmt::format("This slide has the key {} twice.", inQuotes(key)));
        }
    }

    // `chain` comes in as the earlier slides leave it, and is brought up to date.
    Slide read(Chain& chain) const
    {
        Slide slide;
        with("source", [&](const toml::node& node) { slide.source = sourceNamed(valueText(node)); });
        readPosition(slide);
        readChain(slide, chain);
        slide.zoom = number("zoom", 1, maxFrameSide);
        with("centre", [&](const toml::node& node) { slide.centre = pairIn(node, "centre", 1, 4); });
        with("probe", [&](const toml::node& node) { slide.probe = probeIn(node); });
        with("pinned", [&](const toml::node& node) {
            slide.pinned = isFalse(node) ? SlidePin{} : SlidePin{presetIn(node)};
        });
        slide.wipe = number("wipe", 0, 1);
        if (const auto engine = choice("engine", std::array<std::string_view, 3>{"zero-copy", "copy", "cpu"}))
            slide.engine = {*engine != 2, *engine == 1 ? MemoryMode::Copy : MemoryMode::ZeroCopy};
        if (const auto timing = choice("timing", std::array<std::string_view, 3>{"brief", "full", "hidden"}))
            slide.timing = static_cast<OverlayDetail>(*timing);
        with("caption", [&](const toml::node& node) {
            if (!node.is_string() && !node.is_number())
                throw UsageError("A caption is text. Put it in quotes.");
            slide.caption = trimmed(valueText(node));
        });
        for (const auto& [key, words] : {std::pair{"text", &slide.text}, {"notes", &slide.notes}}) {
            with(key, [key = key, words = words](const toml::node& node) {
                if (!node.is_string())
                    throw UsageError(fmt::format("A slide's {} must be in quotes.", key));
                *words = trimmed(valueText(node));
            });
        }
        with("exercise", [&](const toml::node& node) {
            const Step& step = chain.step(valueText(node));
            if (step.filter->code == nullptr)
                throw UsageError(
                    fmt::format("An exercise must be a code step, and {} is not.", inQuotes(step.name)));
            slide.exercise = step.name;
        });
        slide.seconds = number("seconds", 0, 86400).value_or(0);
        return slide;
    }

private:
    [[noreturn]] void refuse(const toml::node& node, std::string_view cause) const
    {
        throw UsageError(cause.starts_with(origin_)
                             ? std::string(cause)
                             : fmt::format("{}, line {}: {}", origin_, node.source().begin.line, cause));
    }

    void with(const std::string& key, const std::function<void(const toml::node&)>& use) const
    {
        const auto found = nodes_.find(key);
        try {
            if (found != nodes_.end())
                use(*found->second);
        } catch (const Error& error) {
            refuse(*found->second, error.what());
        }
    }

    static double numberIn(const std::string& text, std::string_view key, double min, double max,
                           int decimals)
    {
        return std::get<double>(
            parseValue({.key = key, .label = key, .help = key, .min = min, .max = max, .decimals = decimals},
                       key, text));
    }

    std::optional<double> number(const std::string& key, double min, double max, int decimals = 2) const
    {
        std::optional<double> value;
        with(key,
             [&](const toml::node& node) { value = numberIn(valueText(node), key, min, max, decimals); });
        return value;
    }

    std::optional<std::ptrdiff_t> choice(const std::string& key,
                                         std::span<const std::string_view> choices) const
    {
        std::optional<std::ptrdiff_t> index;
        with(key, [&](const toml::node& node) {
            const Value word = parseValue(
                {.key = key, .label = key, .help = key, .type = ParamType::Choice, .choices = choices}, key,
                valueText(node));
            index = std::ranges::find(choices, std::get<std::string>(word)) - choices.begin();
        });
        return index;
    }

    static bool isFalse(const toml::node& node) { return lowerCase(valueText(node)) == "false"; }

    static Corner pairIn(const toml::node& node, std::string_view key, double max, int decimals)
    {
        const toml::array* pair = node.as_array();
        if (pair == nullptr || pair->size() != 2)
            throw UsageError(fmt::format("{} needs two numbers, as in [X, Y].", key));
        return {numberIn(valueText((*pair)[0]), key, 0, max, decimals),
                numberIn(valueText((*pair)[1]), key, 0, max, decimals)};
    }

    static SlideProbe probeIn(const toml::node& node)
    {
        if (isFalse(node))
            return {};
        if (const std::string word = lowerCase(valueText(node));
            word == "centre" || word == "center" || word == "true")
            return {SlideProbe::Place::Centre};
        const auto [x, y] = pairIn(node, "probe", maxFrameSide - 1, 0);
        return {SlideProbe::Place::Pixel, {static_cast<int>(x), static_cast<int>(y)}};
    }

    // A show may be a stranger's, so it can start no pipeline and reach no network.
    std::string sourceNamed(const std::string& name) const
    {
        const Path path = locateFile(name, folder_);
        std::error_code ignored;
        if (lowerCase(name) == anyCamera)
            return std::string(anyCamera);
        if (lowerCase(name).starts_with("scene:"))
            return sceneNamed(name);
        if (isUrl(name) || name.starts_with("gst:"))
            throw UsageError(
                R"(A show cannot open a stream. Give the stream on the command line, and write source = "camera".)");
        if (name.empty() ||
            (!std::filesystem::exists(path, ignored) && !NumberedName::parse(path.filename().string())))
            throw UsageError(fmt::format(
                R"(There is no file {}. Put it beside the show, or write "camera" or "scene:demo".)",
                inQuotes(name)));
        return path.string();
    }

    void readPosition(Slide& slide) const
    {
        PlayPosition position{.time = number("time", 0, 1e6), .frame = number("frame", 0, 1e12, 0)};
        position.isFrozen = position.time || position.frame;
        with("frame", [&](const toml::node&) {
            if (position.time)
                throw UsageError("This slide has both a time and a frame. Keep one.");
        });
        with("frozen", [&](const toml::node& node) {
            position.isFrozen = std::get<bool>(parseValue(
                {.key = {}, .label = {}, .help = {}, .type = ParamType::Switch}, "frozen", valueText(node)));
        });
        if (slide.source || position.isFrozen || nodes_.contains("frozen"))
            slide.position = position;
    }

    Preset presetIn(const toml::node& node) const
    {
        if (const toml::table* table = node.as_table())
            return presetOf(*table, origin_, folder_);
        const Path file = folder_ / valueText(node);
        std::error_code ignored;
        return std::filesystem::is_regular_file(file, ignored) ? presetFromFileOrName(file)
                                                               : namedPreset(valueText(node));
    }

    void readChain(Slide& slide, Chain& chain) const
    {
        for (const char* key : {"preset", "chain"}) {
            with(key, [&](const toml::node& node) {
                if (slide.chain)
                    throw UsageError("This slide has both a preset and a chain. Keep one.");
                Preset& preset = slide.chain.emplace(presetIn(node));
                chain = preset.chain;
                if (!preset.views.empty())
                    slide.views = std::exchange(preset.views, {});
            });
        }
        with("views", [&](const toml::node& node) {
            std::vector<std::string> names;
            if (const toml::array* list = node.as_array())
                std::transform(list->begin(), list->end(), std::back_inserter(names), valueText);
            slide.views = chain.parseViews(node.is_array() ? fmt::format("{}", fmt::join(names, ","))
                                                           : valueText(node));
        });
    }

    std::string_view origin_;
    Path folder_;
    std::map<std::string, const toml::node*> nodes_;
};

// Puts the text from the show's table `code` into each step that refers to it.
void fillInSharedCode(toml::node& node, const toml::node_view<const toml::node>& code,
                      std::string_view origin)
{
    if (toml::array* list = node.as_array()) {
        for (toml::node& item : *list)
            fillInSharedCode(item, code, origin);
    } else if (toml::table* table = node.as_table()) {
        for (auto&& [key, inner] : *table)
            fillInSharedCode(inner, code, origin);
        const toml::node* name = table->get("shared_code");
        if (name == nullptr)
            return;
        const std::optional<std::string> text = code[valueText(*name)].value<std::string>();
        if (!text)
            throw UsageError(fmt::format("{}, line {}: The table [code] has no kernel {}.", origin,
                                         name->source().begin.line, inQuotes(valueText(*name))));
        table->erase("shared_code");
        table->insert("text", *text);
    }
}

} // namespace

Slides parseShow(std::string_view text, std::string_view origin, const Path& folder)
{
    if (text.size() > maxShowBytes)
        throw UsageError(fmt::format("{} is over 16 MiB, which is too large for a show.", origin));
    toml::table file = parseToml(text, origin);
    fillInSharedCode(file, std::as_const(file)["code"], origin);
    std::vector<const toml::table*> tables;
    for (const auto& [key, node] : std::as_const(file)) {
        const std::string place = fmt::format("{}, line {}", origin, node.source().begin.line);
        if (lowerCase(key.str()) == "version" && parseNumber(valueText(node)) != 1 &&
            parseNumber(valueText(node)) != showVersion)
            throw UsageError(fmt::format(
                "{}: It has version {}, and this Kernelcam reads versions up to {}. Update Kernelcam.", place,
                inQuotes(valueText(node)), showVersion));
        if (lowerCase(key.str()) == "version" || (key == "code" && node.is_table()))
            continue;
        if (lowerCase(key.str()) != "slide" || !node.is_array_of_tables())
            throw UsageError(
                fmt::format("{}: {} is not a part of a show. Begin each slide with the line [[slide]].",
                            place, inQuotes(key.str())));
        for (const toml::node& slide : *node.as_array())
            tables.push_back(slide.as_table());
    }
    if (tables.empty() || tables.size() > maxSlides)
        throw UsageError(
            fmt::format("{} has {} slides. A show has from 1 to {}, each after the line [[slide]].", origin,
                        tables.size(), maxSlides));
    std::ranges::sort(tables, {}, [](const toml::table* table) { return table->source().begin; });

    Slides slides(tables.size());
    Chain chain;
    std::ranges::transform(tables, slides.begin(), [&](const toml::table* table) {
        return SlideReader(*table, origin, folder).read(chain);
    });
    return slides;
}

Slides loadShow(const std::string& nameOrPath)
{
    static constexpr std::array builtIn{
#include "built_in_shows.inc"
    };
    std::error_code ignored;
    const auto* found = std::ranges::find(builtIn, lowerCase(nameOrPath), &Example::title);
    if (found != builtIn.end() && !std::filesystem::is_regular_file(nameOrPath, ignored))
        return parseShow(found->text, found->title, {});
    if (!std::filesystem::is_regular_file(nameOrPath, ignored))
        throw UsageError(fmt::format(
            "There is no show {}. Give a .toml file, or one of the built-in shows, tour, learn and booth.",
            inQuotes(nameOrPath)));
    return parseShow(readFile(nameOrPath, maxShowBytes + 1), inQuotes(nameOrPath),
                     std::filesystem::absolute(nameOrPath).parent_path());
}

bool looksLikeShow(const Path& file)
try {
    return lowerCase(readFile(file, maxPresetBytes)).find("[[slide]]") != std::string::npos;
} catch (const Error&) {
    return false;
}

} // namespace kernelcam
