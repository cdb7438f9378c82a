#include "document/state_store.h"

#include "common/log.h"
#include "settings/state_merging.h"

namespace kernelcam {

StateStore::StateStore(Notices& notices)
    : autosave_(notices, "Your settings", std::chrono::seconds(1), [this] { write(); })
{
    std::string trouble;
    lastSaved_ = state_ = loadState(savedStatePath(), trouble);
    if (!trouble.empty()) {
        logWarning(trouble);
        notices.tell({trouble, true});
    }
}

void StateStore::change(const std::function<void(SavedState&)>& edit)
{
    const SavedState before = state_;
    edit(state_);
    if (state_ == before)
        return;
    if (isSaving_)
        autosave_.noteChange();
    Q_EMIT changed();
}

void StateStore::startSaving()
{
    isSaving_ = true;
    autosave_.noteChange();
}

void StateStore::write()
{
    if (state_ == lastSaved_)
        return;
    const Path file = savedStatePath();
    withFolderLocked(file.parent_path(), [&] {
        std::string trouble;
        const SavedState onDisk = loadState(file, trouble);
        std::error_code ignored;
        saveState(file, std::filesystem::exists(file, ignored)
                            ? withChangesApplied(onDisk, lastSaved_, state_)
                            : state_);
    });
    lastSaved_ = state_;
}

} // namespace kernelcam
