#pragma once

#include <QObject>

#include <optional>

namespace kernelcam {

// Asks the desktop, through org.freedesktop.ScreenSaver, not to blank or lock the screen. It never
// waits for the answer, and does nothing on a desktop without that service.
class KeepAwake final : public QObject {
public:
    ~KeepAwake() override { setWanted(false); }

    void setWanted(bool wanted);

private:
    void release();

    bool wanted_ = false;
    bool asking_ = false;
    std::optional<unsigned> cookie_;
};

} // namespace kernelcam
