#pragma once

#include "common/notices.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QPushButton;
class QToolButton;

namespace kernelcam {

// A banner is a message in the window, which unlike a dialog stops nothing.
class Banner : public QFrame {
public:
    explicit Banner(const char* name);

    // Stays until hide(). The button appears only if it has a caption.
    void showState(const QString& text, bool isTrouble, const QString& caption = {},
                   std::function<void()> action = {});

    // Can be dismissed, and goes by itself unless it is trouble.
    void showNotice(const Notice& notice);

    // It lies over the bottom of its parent, so showing it moves nothing. Call this when that is resized.
    void placeAtBottom();

private:
    QLabel* text_;
    QPushButton* button_;
    QToolButton* close_;
    QTimer expiry_;
    std::function<void()> action_;
};

} // namespace kernelcam
