#pragma once

#include <QTimer>
#include <QToolButton>

namespace kernelcam {

// Full screen on a chosen monitor, with the panels away, and the cursor too while it is still.
class Presenting final : public QObject {
public:
    Presenting(QWidget& window, std::function<void()> onChange);
    ~Presenting() override { hideCursor(false); }

    QWidget* makeButtons();

    bool isOn() const { return window_.isFullScreen(); }
    void setOn(bool on);

    bool showsPanels() const { return !isOn() || panelsCalled_; }
    void togglePanels();

    // Follows the window, which its manager can also put in and out of full screen.
    void refresh();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void presentOn(QScreen& screen);
    void hideCursor(bool hidden);

    QWidget& window_;
    std::function<void()> onChange_;
    QAction* toggle_;
    QTimer stillness_;
    bool panelsCalled_ = false;
    bool cursorHidden_ = false;
};

} // namespace kernelcam
