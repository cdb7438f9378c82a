#pragma once

#include "stage/view_grid.h"
#include "studio/studio.h"

#include <QWidget>

class QLabel;
class QSlider;
class QToolButton;

namespace kernelcam {

// Has step buttons and a scrub bar. They move through a file, which can also loop, or back through a live
// source's history.
class TransportBar final : public QWidget {
public:
    TransportBar(Studio& studio, QWidget& window, ViewGrid& pictures);

private:
    void refresh();
    void togglePause();
    void showHistory(const SourceStatus& source);
    void showFile(const SourceStatus& source, const Frame* frame);

    Player& player_;
    const ViewGrid& pictures_;
    QAction* pause_;
    QAction* loop_;
    QToolButton* loopButton_;
    QSlider* position_;
    QLabel* time_;
    QLabel* place_;
    TimePoint soughtAt_;
};

} // namespace kernelcam
