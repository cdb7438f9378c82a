#include "core/pictures.h"
#include "core/text.h"
#include "show/show_file.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelcam {

namespace {

namespace fs = std::filesystem;
using FileNamer = std::function<std::string(const Path&)>;

std::string chainTable(const std::string& name, const Chain& chain, const FileNamer& nameOf)
{
    std::vector<Step> steps = chain.steps();
    for (Step& step : steps) {
        for (const Param* param : step.filter->params) {
            if (param->type == ParamType::Picture && namesPictureFile(step.settings.text(*param)))
                step.settings.set(*param, nameOf(step.settings.text(*param)));
        }
    }
    return fmt::format("\n[slide.{}]\n{}", name,
                       formatPreset(Chain(std::move(steps), chain.options()), {}, "slide." + name + "."));
}

std::string formatSlide(const Slide& slide, const FileNamer& nameOf)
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
    if (slide.seconds > 0)
        add("seconds", slide.seconds);
    if (slide.source)
        add("source",
            quotedText(Path(*slide.source).is_absolute() ? nameOf(*slide.source) : *slide.source, false));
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
        text += chainTable("pinned", slide.pinned->preset->chain, nameOf);
    else if (slide.pinned)
        add("pinned", false);
    return text + (slide.chain ? chainTable("chain", slide.chain->chain, nameOf) : "");
}

// Returns the place of the copy. No file that is in the folder already is replaced.
Path copyInto(const Path& folder, const Path& original)
{
    prepareFolder(folder);
    Path copy = folder / original.filename();
    for (int number = 2; fs::exists(copy); ++number) {
        if (fs::is_regular_file(copy) && fs::is_regular_file(original) &&
            fs::file_size(copy) == fs::file_size(original) &&
            fs::last_write_time(copy) == fs::last_write_time(original))
            return copy;
        copy = folder /
               fmt::format("{} ({}){}", original.stem().string(), number, original.extension().string());
    }
    fs::copy(original, copy); // For a folder, this copies the files that are directly in it.
    fs::last_write_time(copy, fs::last_write_time(original));
    return copy;
}

} // namespace

std::string formatShow(const Slides& slides, const FileNamer& nameOf)
{
    std::string text = "version = 1\n";
    for (const Slide& slide : slides)
        text += formatSlide(slide, nameOf);
    return text;
}

void saveShowWithFiles(const Slides& slides, const Path& file)
try {
    const Path folder = resolved(file).parent_path();
    const Path filesFolder = folder / (file.stem().string() + " files");
    std::map<Path, Path> copies;
    const auto nameOf = [&](const Path& used) {
        // A pattern of numbered images is no file itself, and goes with its folder.
        const bool isPattern = !fs::exists(used) && used.filename().native().find('%') != std::string::npos;
        Path place = resolved(isPattern || !used.has_filename() ? used.parent_path() : used);
        if (*place.lexically_relative(folder).begin() == "..") {
            if (!copies.contains(place))
                copies[place] = copyInto(filesFolder, place);
            place = copies[place];
        }
        const Path name = (isPattern ? place / used.filename() : place).lexically_relative(folder);
        return (lowerCase(name.string()) == anyCamera ? "." / name : name).string();
    };
    writeFile(file, formatShow(slides, nameOf), IfExists::Replace);
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("The show is not saved, as {} cannot be copied: {}.",
                            inQuotes(error.path1().string()), error.code().message()));
}

} // namespace kernelcam
