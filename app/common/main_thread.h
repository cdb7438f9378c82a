#pragma once

#include <QThread>

namespace kernelcam {

// Qt takes the first thread that uses it for the main one, and gives it the image plugins. If that
// is a worker, which ends before they do, the program crashes on exit. So main() calls this first.
inline void claimMainThread()
{
    QThread::currentThread();
}

} // namespace kernelcam
