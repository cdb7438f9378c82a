#pragma once

#include "common/notices.h"

#include <QTimer>

namespace kernelcam {

// All that the window keeps without being asked goes to disk through one of these. It writes soon after a
// change. If that fails, as on a full disk, it tells the user, and tries again until it succeeds. Threads:
// the GUI's.
class Autosave {
public:
    // `what` begins a sentence, as in "Your slides". `write` throws Error.
    Autosave(Notices& notices, std::string what, std::chrono::milliseconds delay,
             std::function<void()> write);

    // Later changes do not put the writing off, so nothing waits for longer than the delay.
    void noteChange();
    void flush();

private:
    Notices& notices_;
    std::string what_;
    std::chrono::milliseconds delay_;
    std::function<void()> write_;
    QTimer timer_;
    bool isPending_ = false;
    bool hasFailed_ = false;
};

// What people type is on disk well within a second.
inline constexpr std::chrono::milliseconds typingDelay{300};

// Keeps other windows out of a folder's files while one reads them and writes them back. Throws Error.
void withFolderLocked(const Path& folder, const std::function<void()>& work);

// Returns the files of a folder that have this ending, with the newest first.
std::vector<Path> newestFilesIn(const Path& folder, std::string_view ending);

} // namespace kernelcam
