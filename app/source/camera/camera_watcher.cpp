#include "source/camera/camera_watcher.h"

#include <sys/stat.h>

#include <condition_variable>

namespace kernelcam {
namespace {

// Opening a camera wakes it from power saving, so they are listed only when this changes: when a
// node comes or goes, udev gives it permissions or a link, or a virtual camera gains or loses its format.
std::string fingerprintOfNodes()
{
    std::string fingerprint;
    std::error_code ignored;
    for (const Path& folder : {deviceFolder(), deviceFolder() / "v4l/by-id"}) {
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
            struct stat facts{};
            // Splitting a path is slow, so the whole path is searched first. udev's links have this word in
            // them too.
            const bool mayBeOne = entry.path().native().find("video") != std::string::npos;
            if (mayBeOne && isCameraPath(entry.path()) && lstat(entry.path().c_str(), &facts) == 0) {
                fingerprint +=
                    entry.path().string() + ' ' + std::to_string(facts.st_ino) + ' ' +
                    std::to_string(S_ISCHR(facts.st_mode) ? facts.st_ctim.tv_nsec : facts.st_mode) +
                    sysfsAttribute(entry.path(), "format");
            }
        }
    }
    return fingerprint;
}

} // namespace

CameraWatcher::CameraWatcher(std::function<void()> onChange)
    : onChange_(std::move(onChange)), thread_([this](const std::stop_token& stop) { watch(stop); })
{
}

std::vector<CameraInfo> CameraWatcher::cameras() const
{
    const std::scoped_lock lock(mutex_);
    return cameras_;
}

void CameraWatcher::watch(const std::stop_token& stop)
{
    std::string known;
    std::condition_variable_any sleeper;
    while (!stop.stop_requested()) {
        std::optional<std::vector<CameraInfo>> found;
        if (std::string current = fingerprintOfNodes(); current != known) {
            known = std::move(current);
            found = listCameras();
        }
        std::unique_lock lock(mutex_);
        if (found) {
            cameras_ = *std::move(found);
            onChange_();
        }
        sleeper.wait_for(lock, stop, std::chrono::milliseconds(500), [] { return false; });
    }
}

} // namespace kernelcam
