#include "slides/kiosk.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include <QAction>
#include <QApplication>

namespace kernelcam {

Kiosk::Kiosk(SlideShow& show, QWidget& window) : QObject(&window), show_(show), window_(window)
{
    lockForKiosk(window);
    makeAction(window, Action::LeaveKiosk, [&window] { window.close(); });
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
