#include "common/notifier.h"

#include <utility>

namespace kernelcam {

Notifier::Notifier(std::chrono::milliseconds leastInterval, std::function<void()> slot)
    : slot_(std::move(slot))
{
    rest_.setSingleShot(true);
    rest_.setInterval(leastInterval);
    connect(&rest_, &QTimer::timeout, this, [this] {
        if (isHeldBack_)
            deliver();
    });
}

void Notifier::notify()
{
    if (!isPending_.exchange(true))
        QMetaObject::invokeMethod(this, [this] { deliver(); }, Qt::QueuedConnection);
}

void Notifier::deliver()
{
    isHeldBack_ = rest_.isActive();
    if (isHeldBack_)
        return;
    isPending_ = false;
    rest_.start();
    slot_();
}

} // namespace kernelcam
