#pragma once

#include "panel/step_section.h"

class QPushButton;

namespace kernelcam {

class ChainOutline;
class HistogramPanel;
class ViewGrid;

// Lists the steps behind the views on screen, in the order in which they run, with the way to add another. A
// long chain has an outline, and only one of its steps is unfolded at first.
class StepList final : public QWidget {
public:
    // `scrollTo` is asked to bring a part into sight.
    StepList(Studio& studio, QWidget& window, ViewGrid& pictures, HistogramPanel& histogram,
             std::function<void(QWidget*)> scrollTo);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPushButton* makeAddButton(QWidget& window);
    void reveal(const std::string& step);
    void dropStaleSections(const Chain& chain);
    void refresh();
    void arrange(const std::vector<QWidget*>& parts);
    void paste();

    Studio& studio_;
    ViewGrid& pictures_;
    HistogramPanel& histogram_;
    std::function<void(QWidget*)> scrollTo_;
    ChainOutline* outline_;
    std::map<std::string, StepSection*> sections_; // Each is kept for as long as its step is in the chain.
    std::vector<StepSection*> listed_;
    std::string levelStep_;
    bool wasLong_ = false;
    QPoint pressedAt_;
};

} // namespace kernelcam
