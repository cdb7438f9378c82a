#include "slides/clicker.h"
#include "stage/view_grid.h"
#include <QApplication>
#include <QKeyEvent>

namespace kernelcam {

Clicker::Clicker(SlideShow& show, QObject& owner) : QObject(&owner), show_(show)
{
    keys_[Qt::Key_Right] = keys_[Qt::Key_Down] = [this] { show_.next(); };
    keys_[Qt::Key_Left] = keys_[Qt::Key_Up] = keys_[Qt::Key_Backspace] = [this] { show_.previous(); };
    keys_[Qt::Key_Home] = [this] { show_.goTo(0); };
    keys_[Qt::Key_End] = [this] { show_.goTo(show_.deck().count() - 1); };
    keys_[Qt::Key_Period] = [this] { show_.toggleBlank(Blank::Black); };
    keys_[Qt::Key_W] = [this] { show_.toggleBlank(Blank::White); };
    qApp->installEventFilter(this);
}

bool Clicker::eventFilter(QObject* watched, QEvent* event)
{
    if ((event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) ||
        !show_.isRunning() || dynamic_cast<ViewGrid*>(watched) == nullptr)
        return false;
    const auto& key = static_cast<QKeyEvent&>(*event);
    const auto found = keys_.find(key.key());
    if (found == keys_.end() || key.modifiers().testAnyFlags(~Qt::KeyboardModifiers(Qt::KeypadModifier)))
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress && !key.isAutoRepeat())
        found->second();
    return true;
}

} // namespace kernelcam
