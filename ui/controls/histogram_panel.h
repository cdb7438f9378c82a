#pragma once

#include "studio/studio.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kernelcam {

class HistogramPlot;

// The histogram of one view, on which a parameter that is a level of that view can be dragged.
class HistogramPanel final : public QWidget {
public:
    HistogramPanel(Studio& studio, QWidget& window);

    QAction* toggleAction() const { return toggle_; }

    // While the panel is out of sight, nothing is counted.
    void refresh(const Views& views, const Settings& settings);
    void showResult(const Result& result);

private:
    void followLevel(const View* levelView);

    Studio& studio_;
    QAction* toggle_;
    QComboBox* choice_;
    HistogramPlot* plot_;
    QLabel* figures_;
    Views listed_;
    const View* chosen_ = nullptr;
    const Param* level_ = nullptr;
    const View* levelView_ = nullptr;
    bool openedItself_ = false;
};

} // namespace kernelcam
