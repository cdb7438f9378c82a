#pragma once

#include <QTimer>
#include <atomic>
#include <functional>

namespace kernelcam {

// Turns calls from any thread into calls on the GUI's. Those that come close together become one, and the
// last is never lost.
class Notifier final : public QObject {
public:
    // After each call of `slot` it rests for `leastInterval`.
    Notifier(std::chrono::milliseconds leastInterval, std::function<void()> slot);

    void notify();

private:
    void deliver();

    std::function<void()> slot_;
    std::atomic<bool> isPending_ = false;
    bool isHeldBack_ = false;
    QTimer rest_;
};

} // namespace kernelcam
