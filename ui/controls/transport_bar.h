#pragma once

#include "studio/studio.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace kernelcam {

// Steps, the seek bar and looping, for sources that have an end.
class TransportBar final : public QWidget {
public:
    TransportBar(Studio& studio, QWidget& window, QWidget& pictures);

    // `frame` is the one on screen, if any.
    void refresh(const SourceStatus& source, const Frame* frame);

    QAction* pauseAction() const { return pause_; }

private:
    void togglePause();

    Studio& studio_;
    QAction* pause_;
    QAction* loop_;
    QSlider* position_;
    QLabel* time_;
    Clock::time_point soughtAt_;
};

} // namespace kernelcam
