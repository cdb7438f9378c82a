#pragma once

#include "drafts/autosave.h"
#include "settings/saved_state.h"

namespace kernelcam {

// Holds what the window remembers between runs, and saves it soon after each change.
// Threads: the GUI's.
class StateStore final : public QObject {
    Q_OBJECT

public:
    explicit StateStore(Notices& notices);

    const SavedState& state() const { return state_; }
    void change(const std::function<void(SavedState&)>& edit);

    // Nothing is written before this, so a command line that is refused leaves the file as it was.
    void startSaving();
    void save() { autosave_.flush(); }

Q_SIGNALS:
    void changed();

private:
    void write();

    SavedState state_;
    SavedState lastSaved_; // Only what differs from this is written, because another window may have changed
                           // the rest.
    bool isSaving_ = false;
    Autosave autosave_;
};

} // namespace kernelcam
