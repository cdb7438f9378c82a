#pragma once

#include "studio/studio.h"
#include <QWidget>

namespace kernelcam {

// Locks a window for a booth. Visitors may look closely and turn the slides, but cannot leave, open or write
// anything.
class Kiosk final : public QObject {
public:
    // The window must have all its actions already.
    Kiosk(SlideShow& show, QWidget& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    SlideShow& show_;
    QWidget& window_;
};

} // namespace kernelcam
