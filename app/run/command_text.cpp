#include "run/command_text.h"

#include "chain/dependencies.h"
#include "settings/saved_state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string commandFor(const SourceInfo& source, const Chain& chain, const Views& views)
{
    std::string command = "kernelcam process " + shellWord(rememberedName(source).value_or(source.name));
    if (source.kind == SourceKind::Camera || source.kind == SourceKind::Scene)
        command += " --mode " + shellWord(formatMode(source.mode));
    if (source.endless)
        command += " --duration 10";
    command += fmt::format(" --views {}", fmt::join(views, ","));

    // A take has settings of its own, so there the defaults are named too.
    const Edit edit = editThatGives(chain, views, source.isTake);
    for (const Edit::NewStep& step : edit.steps)
        command += fmt::format(" --add {}={}:{}", step.name, step.filter, step.input);
    for (const Edit::Setting& setting : edit.settings)
        command += " --set " + shellWord(fmt::format("{}={}", setting.key, setting.value));
    if (const std::size_t tables = tablesBehind(chain, views).size(); tables > 0)
        command += tables > 1 ? " --table 'kernelcam-{step}.csv'" : " --table kernelcam.csv";
    return command + (source.kind == SourceKind::Still ? " -o kernelcam.png" : " -o kernelcam.mp4");
}

} // namespace kernelcam
