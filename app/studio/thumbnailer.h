#pragma once

#include "core/image.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace kernelcam {

// Runs presets over small copies of the frames on screen, on a thread and CPU engines of its own. It runs no
// code but the gallery's. Threads: one owner. `onMade` is called on the other thread.
class Thumbnailer {
public:
    static constexpr Size largest{320, 180};

    Thumbnailer(std::vector<std::string> presets, std::function<void(std::size_t, const Image&)> onMade);

    // The frame takes the place of any that is waiting.
    void show(const Image& frame, double time);

private:
    void work(const std::stop_token& stop);

    std::vector<std::string> presets_;
    std::function<void(std::size_t, const Image&)> onMade_;
    std::mutex mutex_;
    std::condition_variable_any waiting_;
    Image frame_;
    double time_ = 0;
    std::jthread worker_;
};

} // namespace kernelcam
