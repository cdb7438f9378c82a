#include "common/signals.h"

#include <atomic>
#include <csignal>
#include <sys/eventfd.h>

namespace kernelcam {
namespace {

std::atomic<bool> signalled = false;
int wakeUp = -1;

} // namespace

void catchSignals()
{
    if (wakeUp < 0)
        wakeUp = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    const auto note = [](int) {
        signalled = true;
        eventfd_write(wakeUp, 1);
    };
    std::signal(SIGINT, note);
    std::signal(SIGTERM, note);
    if (std::signal(SIGHUP, note) == SIG_IGN) // Under nohup, the signal must stay ignored.
        std::signal(SIGHUP, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

int interruptDescriptor()
{
    return wakeUp;
}

bool interrupted()
{
    return signalled;
}

} // namespace kernelcam
