#pragma once

#include "studio/studio.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace kernelcam {

class HistogramPlot;

// Shows the histogram of one view. A parameter that is a level of that view can be dragged on it.
class HistogramPanel final : public QWidget {
public:
    HistogramPanel(Studio& studio, QWidget& window);

    QAction* toggleAction() const { return toggle_; }
    std::string levelStep() const
    {
        return levelKey_.substr(0, levelKey_.find('.'));
    } // It stands beside this step.

    // Call this once the panel has its parent. After that it follows the studio by itself.
    void refresh();
    void showResult(const Result& result);

protected:
    // While the panel is out of sight, nothing is counted.
    void showEvent(QShowEvent* /*event*/) override { askForCounts(); }
    void hideEvent(QHideEvent* /*event*/) override { askForCounts(); }

private:
    void followLevel(const std::string& levelView);
    void askForCounts();
    void dragLevel(int level);

    Studio& studio_;
    QAction* toggle_;
    QComboBox* choice_;
    HistogramPlot* plot_;
    QLabel* figures_;
    Views listed_;
    std::string chosen_;
    // This is the key of the last parameter behind the views that is a level, if there is one.
    std::string levelKey_;
    std::string levelView_; // That parameter is a level of this view.
    bool openedItself_ = false;
};

} // namespace kernelcam
