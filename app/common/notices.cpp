#include "common/notices.h"

#include "common/log.h"

namespace kernelcam {

void Notices::tell(const Notice& notice)
{
    QMetaObject::invokeMethod(this, [this, notice] { Q_EMIT told(notice); }, Qt::QueuedConnection);
}

bool Notices::attempt(const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const Error& error) {
        logError(error.what());
        tell({error.what(), true});
        return false;
    }
}

} // namespace kernelcam
