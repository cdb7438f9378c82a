#pragma once

#include "common/files.h"
#include <QObject>
#include <functional>

namespace kernelcam {

// A notice is something to tell the user once.
struct Notice {
    std::string text;
    bool isTrouble = false;
    Path link{}; // The notice offers to open this file.
};

// Carries notices to whatever shows them.
// Threads: any. The signal comes from the GUI's event loop, so a notice can be given before there is a
// window.
class Notices final : public QObject {
    Q_OBJECT

public:
    void tell(const Notice& notice);

    // Runs `action`, and returns true. If that throws Error, a notice says why.
    bool attempt(const std::function<void()>& action);

Q_SIGNALS:
    void told(const kernelcam::Notice& notice);
};

} // namespace kernelcam
