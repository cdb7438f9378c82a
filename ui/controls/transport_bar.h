#pragma once

#include "studio/studio.h"

#include <QWidget>

class QLabel;
class QSlider;
class QToolButton;

namespace kernelcam {

// Steps and a scrub bar: through a file, which can also loop, or back through a live source's history.
class TransportBar final : public QWidget {
public:
    TransportBar(Studio& studio, QWidget& window, QWidget& pictures);

    // `frame` is the one on screen, if any.
    void refresh(const SourceStatus& source, const Frame* frame);

    QAction* pauseAction() const { return pause_; }

private:
    void togglePause();
    void showHistory(const SourceStatus& source);
    void showFile(const SourceStatus& source, const Frame* frame);

    Studio& studio_;
    QAction* pause_;
    QAction* loop_;
    QToolButton* loopButton_;
    QSlider* position_;
    QLabel* time_;
    TimePoint soughtAt_;
};

} // namespace kernelcam
