#include "drafts/show_draft.h"

#include "chain/preset_store.h"
#include "chain/preset_toml.h"
#include "drafts/autosave.h"
#include "record/output_names.h"
#include "show/show_file.h"

namespace kernelcam {
namespace {

// A draft names its show in a comment on its first line, so that it is an ordinary show too.
constexpr std::string_view originMark = "# unsaved_changes_to = ";

Path originOf(const Path& draft)
{
    const std::string start = readFile(draft, 1 << 14);
    if (!start.starts_with(originMark))
        return {};
    return parseToml(start.substr(2, start.find('\n') - 2), draft.string())["unsaved_changes_to"].value_or(
        std::string());
}

} // namespace

Path ShowDraft::folder()
{
    return configFolder() / "shows";
}

Path ShowDraft::usualFile()
{
    return folder() / "unsaved.toml";
}

ShowDraft ShowDraft::setAside()
{
    ShowDraft draft;
    draft.file_ = datedPath(folder(), ".toml");
    return draft;
}

// A draft that was set aside before the show was last saved is no news any more.
std::vector<Path> ShowDraft::changesTo(const Path& show)
{
    std::vector<Path> drafts = newestFilesIn(folder(), ".toml");
    std::erase_if(drafts, [&](const Path& draft) {
        std::error_code ignored;
        return !std::filesystem::equivalent(originOf(draft), show, ignored) ||
               (draft != usualFile() && last_write_time(draft, ignored) < last_write_time(show, ignored));
    });
    return drafts;
}

Path ShowDraft::adopt(const Path& file)
{
    text_ = readFile(file, maxShowBytes);
    file_ = file;
    return originOf(file);
}

bool ShowDraft::isAsLeft() const
{
    std::error_code ignored;
    return std::filesystem::exists(file_, ignored) && readFile(file_, maxShowBytes) == text_;
}

Path ShowDraft::write(const Slides& slides, const Path& origin)
{
    Path aside;
    const std::string text =
        (origin.empty() ? "" : std::string(originMark) + quotedText(origin.string(), false) + '\n') +
        formatShow(slides);
    withFolderLocked(folder(), [&] {
        const Path file = file_.empty() ? usualFile() : isAsLeft() ? file_ : datedPath(folder(), ".toml");
        if (std::error_code error; file_.empty() && std::filesystem::exists(file, error)) {
            aside = datedPath(folder(), ".toml");
            if (std::filesystem::rename(file, aside, error); error)
                failOnFile("rename", file, error.value());
        }
        writeFile(file, text, IfExists::Replace);
        file_ = file;
        text_ = text;
    });
    return aside;
}

void ShowDraft::discard()
{
    withFolderLocked(folder(), [this] {
        if (std::error_code ignored; isAsLeft())
            std::filesystem::remove(file_, ignored);
    });
    *this = {};
}

} // namespace kernelcam
