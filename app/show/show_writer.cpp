#include "chain/sharing.h"
#include "show/show_file.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {

namespace {

std::string chainTable(const std::string& name, const Chain& chain, const FileNamer& nameOf,
                       std::vector<std::string>& code)
{
    const Chain named =
        withFilesRenamed(chain, [&](const Step&, const Param& param, const std::string& path) {
            return nameOf(path, param.type == ParamType::Picture ? ShowNeeds::Contents : ShowNeeds::NameOnly);
        });
    return fmt::format("\n[slide.{}]\n{}", name, formatPreset(named, {}, "slide." + name + ".", &code));
}

std::string formatSlide(const Slide& slide, const FileNamer& nameOf, std::vector<std::string>& code)
{
    std::string text = "\n[[slide]]\n";
    const auto add = [&](std::string_view key, const auto& value) {
        text += fmt::format("{} = {}\n", key, value);
    };
    const auto addIfThere = [&](std::string_view key, const auto& value) {
        if (value)
            add(key, *value);
    };
    if (slide.caption)
        add("caption", quotedText(*slide.caption, false));
    for (const auto& [key, words] :
         {std::pair{"text", &slide.text}, {"notes", &slide.notes}, {"exercise", &slide.exercise}}) {
        if (!words->empty())
            add(key, quotedText(*words, true));
    }
    if (slide.seconds > 0)
        add("seconds", slide.seconds);
    if (slide.source)
        add("source",
            quotedText(Path(*slide.source).is_absolute() ? nameOf(*slide.source, ShowNeeds::Contents)
                                                         : *slide.source,
                       false));
    if (slide.position) {
        add("frozen", slide.position->isFrozen);
        addIfThere("time", slide.position->time);
        addIfThere("frame", slide.position->frame);
    }
    if (slide.views)
        add("views", fmt::format(R"(["{}"])", fmt::join(*slide.views, R"(", ")")));
    addIfThere("zoom", slide.zoom);
    if (slide.centre)
        add("centre", fmt::format("[{}, {}]", slide.centre->x, slide.centre->y));
    if (slide.probe && slide.probe->place == SlideProbe::Place::Pixel)
        add("probe", fmt::format("[{}, {}]", slide.probe->pixel.x, slide.probe->pixel.y));
    else if (slide.probe)
        add("probe", slide.probe->place == SlideProbe::Place::Centre ? R"("centre")" : "false");
    addIfThere("wipe", slide.wipe);
    if (slide.engine)
        add("engine", !slide.engine->onGpu                       ? R"("cpu")"
                      : slide.engine->memory == MemoryMode::Copy ? R"("copy")"
                                                                 : R"("zero-copy")");
    if (slide.timing)
        add("timing",
            std::array{R"("brief")", R"("full")", R"("hidden")"}.at(static_cast<std::size_t>(*slide.timing)));
    if (slide.pinned && slide.pinned->preset)
        text += chainTable("pinned", slide.pinned->preset->chain, nameOf, code);
    else if (slide.pinned)
        add("pinned", false);
    return text + (slide.chain ? chainTable("chain", slide.chain->chain, nameOf, code) : "");
}

} // namespace

std::string formatShow(const Slides& slides, const FileNamer& nameOf)
{
    // Most slides have the same kernels as the one before, so each kernel is written only once.
    std::vector<std::string> code;
    std::string text = fmt::format("version = {}\n", showVersion);
    for (const Slide& slide : slides)
        text += formatSlide(slide, nameOf, code);
    text += code.empty() ? "" : "\n[code]\n";
    for (std::size_t i = 0; i < code.size(); ++i)
        text += fmt::format("{} = {}\n", i + 1, quotedText(code[i], true));
    return text;
}

} // namespace kernelcam
