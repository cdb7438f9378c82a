#include "common/signals.h"

#include <atomic>
#include <csignal>

namespace kernelcam {
namespace {

std::atomic<bool> signalled = false;

} // namespace

void catchSignals()
{
    const auto note = [](int) { signalled = true; };
    std::signal(SIGINT, note);
    std::signal(SIGTERM, note);
    if (std::signal(SIGHUP, note) == SIG_IGN) // Under nohup.
        std::signal(SIGHUP, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted()
{
    return signalled;
}

} // namespace kernelcam
