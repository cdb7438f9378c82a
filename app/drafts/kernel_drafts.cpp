#include "drafts/kernel_drafts.h"

#include "chain/preset_store.h"
#include "record/output_names.h"

namespace kernelcam {
namespace {

// Tells whether the two texts begin and end alike for at least half of the first one's length.
bool keepsMostOf(const std::string& before, const std::string& text)
{
    const auto start = std::ranges::mismatch(before, text).in1 - before.begin();
    const auto end =
        std::mismatch(before.rbegin(), before.rend(), text.rbegin(), text.rend()).first - before.rbegin();
    return 2 * (start + end) >= std::ssize(before);
}

} // namespace

KernelDrafts::KernelDrafts(Notices& notices)
    : autosave_(notices, "What you typed", typingDelay, [this] { write(); })
{
}

Path KernelDrafts::folder()
{
    return configFolder() / "drafts";
}

std::vector<Path> KernelDrafts::newestFirst()
{
    flush();
    return newestFilesIn(folder(), ".cu");
}

void KernelDrafts::noteTyping(const std::string& step, const std::string& before, const std::string& text)
{
    const auto draft = std::ranges::find(drafts_, std::tie(step, before),
                                         [](const Draft& one) { return std::tie(one.step, one.text); });
    if (draft != drafts_.end() && keepsMostOf(before, text))
        *draft = {step, text, draft->file};
    else
        drafts_.push_back({step, text});
    autosave_.noteChange();
}

void KernelDrafts::keep(const std::string& step, const std::string& text)
{
    if (holds(text))
        return;
    const bool isOnDisk = std::ranges::any_of(newestFilesIn(folder(), ".cu"), [&](const Path& file) {
        std::error_code ignored;
        return std::filesystem::file_size(file, ignored) == text.size() &&
               readFile(file, text.size()) == text;
    });
    drafts_.push_back({step, text, {}, isOnDisk});
    autosave_.noteChange();
}

bool KernelDrafts::holds(const std::string& text) const
{
    return std::ranges::count(drafts_, text, &Draft::text) > 0;
}

void KernelDrafts::write()
{
    for (Draft& draft : drafts_) {
        if (draft.isSaved || draft.text.empty())
            continue;
        withFolderLocked(folder(), [&] {
            const Path file = draft.file.empty() ? datedPath(folder(), ' ' + draft.step + ".cu") : draft.file;
            writeFile(file, draft.text, IfExists::Replace);
            draft.file = file;
        });
        draft.isSaved = true;
    }
}

} // namespace kernelcam
