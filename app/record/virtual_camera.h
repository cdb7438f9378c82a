#pragma once

#include "pipeline/result.h"
#include "source/camera/loopback_output.h"
#include <mutex>
#include <thread>

namespace kernelcam {

// Sends the newest picture to a v4l2loopback device at a steady rate, whether or not it has changed. The
// picture is one view, or else the stage, which comes through a StageFeed. Threads: any.
class VirtualCamera final : public ResultSink {
public:
    static constexpr int fps = 30;

    // Throws Error. `onFailure` is called on its own thread if it stops later.
    VirtualCamera(const std::string& node, Size size, std::function<void(const std::string&)> onFailure);

    const std::string& label() const { return device_.label(); }
    void setView(std::string view); // An empty name is the stage.

    Views extraViews(const Chain& chain) const override;
    void consume(const SharedResult& result) override;

private:
    void work(const std::stop_token& stop);

    LoopbackOutput device_;
    Size size_;
    std::function<void(const std::string&)> onFailure_;
    mutable std::mutex mutex_; // This guards the two members below.
    std::string view_;
    SharedResult newest_;
    std::jthread worker_;
};

} // namespace kernelcam
