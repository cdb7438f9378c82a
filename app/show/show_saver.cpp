#include "base/paths.h"
#include "base/text.h"
#include "chain/dependencies.h"
#include "show/show_file.h"
#include "source/source_spec.h"
#include "source/stills/still_list.h"

#include <fmt/format.h>

namespace kernelcam {
namespace {

namespace fs = std::filesystem;

bool isSeries(const std::string& source)
{
    return Path(source).is_absolute() && resolveSource(source).kind == SourceKind::Stills;
}

// Tells whether a slide shows one known picture, and needs none of those before it.
bool standsOnOnePicture(const Slide& whole)
{
    if (!whole.position || !whole.position->isFrozen || (!whole.position->time && !whole.position->frame))
        return false;
    const Chain chain = whole.chain ? whole.chain->chain : Chain();
    return memoryBehind(chain, chain.existing(whole.views.value_or(Views()))) == Memory::None;
}

Path pictureAt(const std::string& series, const PlayPosition& position)
{
    const auto source = openerFor(resolveSource(series))({.notify = [](const std::string&) {}});
    source->seek(position.frame ? (static_cast<double>(*position.frame) + 0.5) / source->info().mode.fps
                                : position.time.value_or(0));
    return *source->read().value_or(Frame{.file = std::make_shared<Path>(series)}).file;
}

// Where slides only stand on some pictures of a folder, each is given its own picture as its source. The
// folder's other pictures then stay behind.
void pickPictures(Slides& slides, const Path& showFolder)
{
    Slides wholes;
    std::map<std::string, bool> isPicked;
    for (const Slide& slide : slides) {
        const Slide& whole = wholes.emplace_back(wholes.empty() ? slide : slide.after(wholes.back()));
        if (whole.source && isSeries(*whole.source) && !isWithin(resolved(*whole.source), showFolder))
            isPicked.emplace(*whole.source, true).first->second &= standsOnOnePicture(whole);
    }
    for (std::size_t i = 0; i < slides.size(); ++i) {
        if (const Slide& whole = wholes[i]; whole.source && whole.position && isPicked[*whole.source]) {
            slides[i].source = pictureAt(*whole.source, *whole.position).string();
            slides[i].position = PlayPosition{.isFrozen = true};
        }
    }
}

bool isCopyOf(const Path& copy, const Path& original)
{
    return fs::is_regular_file(copy) && fs::file_size(copy) == fs::file_size(original) &&
           fs::last_write_time(copy) == fs::last_write_time(original);
}

void copyWithTime(const Path& original, const Path& copy)
{
    fs::copy_file(original, copy);
    fs::last_write_time(copy, fs::last_write_time(original));
}

// Copies a file, or only the pictures of a folder or of a numbered pattern, and returns what to open instead.
// An earlier copy is used again, and nothing is replaced.
Path copyInto(const Path& folder, const Path& used)
{
    const bool isOneFile = !isSeries(used);
    const bool isPattern = !isOneFile && !fs::is_directory(used);
    const Path original = isPattern ? used.parent_path() : used;
    const std::vector<Path> pictures = isOneFile ? std::vector<Path>() : listStills(used).files;
    const auto isEarlierCopy = [&](const Path& copy) {
        if (isOneFile)
            return isCopyOf(copy, used);
        return fs::is_directory(copy) &&
               std::distance(fs::directory_iterator(copy), {}) == std::ssize(pictures) &&
               std::ranges::all_of(pictures,
                                   [&](const Path& one) { return isCopyOf(copy / one.filename(), one); });
    };

    Path copy = folder / original.filename();
    for (int number = 2; fs::exists(copy) && !isEarlierCopy(copy); ++number)
        copy = folder /
               fmt::format("{} ({}){}", original.stem().string(), number, original.extension().string());
    if (!fs::exists(copy)) {
        prepareFolder(isOneFile ? folder : copy);
        if (isOneFile)
            copyWithTime(used, copy);
        for (const Path& picture : pictures)
            copyWithTime(picture, copy / picture.filename());
    }
    return isPattern ? copy / used.filename() : copy;
}

} // namespace

void saveShowWithFiles(Slides slides, const Path& file)
try {
    const Path folder = resolved(file).parent_path();
    pickPictures(slides, folder);
    const auto nameOf = [&](const Path& used, ShowNeeds needs) -> std::string {
        Path place = resolved(used.has_filename() ? used : used.parent_path());
        if (!isWithin(place, folder)) {
            if (needs == ShowNeeds::NameOnly)
                return "";
            place = copyInto(folder / (file.stem().string() + " files"), place);
        }
        const std::string name = portableName(place, folder);
        return lowerCase(name) == anyCamera ? "./" + name : name;
    };
    writeFile(file, formatShow(slides, nameOf), IfExists::Replace);
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("The show is not saved, as {} cannot be copied: {}.",
                            inQuotes(error.path1().string()), error.code().message()));
}

} // namespace kernelcam
