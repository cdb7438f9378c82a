#pragma once

#include "settings/saved_state.h"
#include "studio/notices.h"
#include <QTimer>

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
    void save();

Q_SIGNALS:
    void changed();

private:
    SavedState state_;
    SavedState onDisk_;
    bool isSaving_ = false;
    QTimer delay_;
};

} // namespace kernelcam
