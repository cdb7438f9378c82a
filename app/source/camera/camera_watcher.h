#pragma once

#include "source/camera/camera_list.h"

#include <functional>
#include <mutex>
#include <thread>

namespace kernelcam {

// Keeps the list of cameras current as they come and go, on a thread of its own.
// Threads: any.
class CameraWatcher {
public:
    // `onChange` is called on the watcher's thread, and must not call back into the watcher.
    explicit CameraWatcher(std::function<void()> onChange = [] {});

    std::vector<CameraInfo> cameras() const;

private:
    void watch(const std::stop_token& stop);

    std::function<void()> onChange_;
    mutable std::mutex mutex_;
    std::vector<CameraInfo> cameras_;
    std::jthread thread_;
};

} // namespace kernelcam
