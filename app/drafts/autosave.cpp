#include "drafts/autosave.h"

#include "common/log.h"

#include <fcntl.h>
#include <sys/file.h>

#include <map>
#include <utility>

namespace kernelcam {

Autosave::Autosave(Notices& notices, std::string what, std::chrono::milliseconds delay,
                   std::function<void()> write)
    : notices_(notices), what_(std::move(what)), delay_(delay), write_(std::move(write))
{
    timer_.setSingleShot(true);
    QObject::connect(&timer_, &QTimer::timeout, [this] { flush(); });
}

void Autosave::noteChange()
{
    isPending_ = true;
    if (!timer_.isActive())
        timer_.start(delay_);
}

void Autosave::flush()
{
    if (!isPending_)
        return;
    timer_.stop();
    try {
        write_();
        isPending_ = false;
        if (std::exchange(hasFailed_, false))
            notices_.tell({what_ + " could be saved after all."});
    } catch (const Error& error) {
        if (!std::exchange(hasFailed_, true)) {
            const std::string text =
                what_ + " could not be saved, so do not quit yet. Kernelcam keeps trying. " + error.what();
            logWarning(text);
            notices_.tell({text, true});
        }
        timer_.start(delay_);
    }
}

// The system drops the lock however the program ends. Where a file system has no locks, the work is done
// without one.
void withFolderLocked(const Path& folder, const std::function<void()>& work)
{
    prepareFolder(folder);
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(lock.get(), LOCK_EX);
    work();
}

std::vector<Path> newestFilesIn(const Path& folder, std::string_view ending)
{
    std::error_code ignored;
    std::multimap<std::filesystem::file_time_type, Path, std::greater<>> byTime;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().extension() == ending)
            byTime.emplace(entry.last_write_time(ignored), entry.path());
    }
    std::vector<Path> files;
    files.reserve(byTime.size());
    for (const auto& [time, file] : byTime)
        files.push_back(file);
    return files;
}

} // namespace kernelcam
