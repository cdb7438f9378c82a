#pragma once

#include "stage/view_grid.h"
#include <QTimer>

namespace kernelcam {

// Goes to full screen, which hides the panels, and also the cursor while that is still. With two monitors the
// audience gets a stage of its own instead, and the window stays as it is for the presenter.
class Presenting final : public QObject {
public:
    Presenting(Studio& studio, QWidget& window, std::function<void()> onChange);
    ~Presenting() override { hideCursor(false); }

    bool isOn() const { return fillsScreen() || hasAudience(); }
    bool fillsScreen() const { return window_.isFullScreen(); }
    bool hasAudience() const { return audience_ != nullptr; }
    void setOn(bool on);

    bool showsPanels() const { return !fillsScreen() || panelsCalled_; }
    void togglePanels();

    // Follows the window, which its manager can also put in and out of full screen.
    void refresh();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void presentOn(QScreen& screen);
    void openAudience(QScreen& screen);
    void closeAudience();
    void hideCursor(bool hidden);

    Studio& studio_;
    QWidget& window_;
    std::function<void()> onChange_;
    QAction* toggle_;
    ViewGrid* audience_ = nullptr;
    QTimer stillness_;
    bool panelsCalled_ = false;
    bool cursorHidden_ = false;
};

} // namespace kernelcam
