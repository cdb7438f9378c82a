#include "slides/kiosk.h"
#include "look/widgets.h"
#include <QAction>
#include <QApplication>

namespace kernelcam {

Kiosk::Kiosk(SlideShow& show, QWidget& window) : QObject(&window), show_(show), window_(window)
{
    // A command is locked unless it is listed, so a new one cannot open a way out.
    const QStringList allowed =
        QString("nextSlide previousSlide workspace oneView allViews zoomIn zoomOut fit pan nudge wipe "
                "arithmetic compare "
                "timing pause stepBack stepForward arrow live spotlight escape nextEngine cycle")
            .split(' ');
    for (QAction* action : window.findChildren<QAction*>()) {
        if (!allowed.contains(action->objectName()))
            action->setShortcuts(QList<QKeySequence>());
    }
    makeAction(window, "leaveKiosk", "Quit", Qt::CTRL | Qt::ALT | Qt::Key_Q, [&window] { window.close(); });
    window.setAcceptDrops(false);
    qApp->installEventFilter(this);
}

bool Kiosk::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::ShortcutOverride || type == QEvent::KeyPress || type == QEvent::MouseButtonPress ||
        type == QEvent::Wheel)
        show_.noteVisitor();
    if (watched == &window_ && type == QEvent::WindowStateChange && !window_.isFullScreen())
        QMetaObject::invokeMethod(&window_, &QWidget::showFullScreen, Qt::QueuedConnection);
    return false;
}

} // namespace kernelcam
