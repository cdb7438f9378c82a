#include "cli/command_text.h"

#include "engine/relevance.h"
#include "filters/registry.h"
#include "settings/saved_state.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

std::string shellWord(std::string_view text)
{
    const auto isPlain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') ||
               std::string_view("-_./:=,@%").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain))
        return std::string(text);
    std::string word = "'";
    for (const char letter : text)
        word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

} // namespace

std::string commandFor(const SourceInfo& source, const Settings& settings, const Views& views)
{
    std::string command = "kernelcam process " + shellWord(rememberedName(source).value_or(source.name));
    if (source.kind == SourceKind::Camera || source.kind == SourceKind::Scene)
        command += " --mode " + shellWord(formatMode(source.mode));
    if (source.endless)
        command += " --duration 10";
    for (const View* view : views)
        command += fmt::format("{}{}", view == views.front() ? " --views " : ",", view->name);

    // A take has settings of its own, so there the defaults are named too.
    const std::vector<const Param*> relevant = paramsBehind(settings, views);
    Settings shown;
    for (const Param* param : relevant)
        shown.set(*param, settings.value(*param));
    const Assignments edit = Settings().editTowards(shown);
    for (const Param* param : allParams()) {
        if (std::ranges::count(edit, param, &Assignment::param) > 0 ||
            (source.isTake && contains(relevant, *param)))
            command += " --set " + shellWord(fmt::format("{}={}", param->key, shown.text(*param)));
    }
    return command + (source.kind == SourceKind::Still ? " -o kernelcam.png" : " -o kernelcam.mp4");
}

} // namespace kernelcam
