#include "studio/state_store.h"

#include "common/log.h"

namespace kernelcam {

StateStore::StateStore(Notices& notices)
{
    std::string trouble;
    onDisk_ = state_ = loadState(savedStatePath(), trouble);
    if (!trouble.empty()) {
        logWarning(trouble);
        notices.tell({trouble, true});
    }
    delay_.setSingleShot(true);
    delay_.setInterval(std::chrono::seconds(1));
    connect(&delay_, &QTimer::timeout, this, &StateStore::save);
}

void StateStore::change(const std::function<void(SavedState&)>& edit)
{
    const SavedState before = state_;
    edit(state_);
    if (state_ == before)
        return;
    if (isSaving_ && !delay_.isActive())
        delay_.start();
    Q_EMIT changed();
}

void StateStore::startSaving()
{
    isSaving_ = true;
    delay_.start();
}

void StateStore::save()
{
    delay_.stop();
    if (state_ == onDisk_)
        return;
    onDisk_ = state_;
    try {
        saveState(savedStatePath(), state_);
    } catch (const Error& error) {
        logWarning(std::string("Nothing will be remembered for next time. ") + error.what());
    }
}

} // namespace kernelcam
