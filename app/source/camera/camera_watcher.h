#pragma once

#include "source/camera/camera_list.h"

#include <mutex>
#include <thread>

namespace kernelcam {

// Keeps the list of cameras current as they come and go, on a thread of its own.
// Threads: any.
class CameraWatcher {
public:
    CameraWatcher();

    std::vector<CameraInfo> cameras() const;

private:
    void watch(const std::stop_token& stop);

    mutable std::mutex mutex_;
    std::vector<CameraInfo> cameras_;
    std::jthread thread_;
};

} // namespace kernelcam
