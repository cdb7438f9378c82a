#include "desktop/presenting.h"

#include "look/widgets.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QMenu>
#include <QScreen>
#include <QWindow>

#include <utility>

namespace kernelcam {

Presenting::Presenting(QWidget& window, std::function<void()> onChange)
    : QObject(&window), window_(window), onChange_(std::move(onChange)),
      toggle_(
          makeAction(window, "fullScreen", "Present in full screen", Qt::Key_F11, [this] { setOn(!isOn()); }))
{
    makeAction(window, "nextScreen", "Present on the next monitor", Qt::SHIFT | Qt::Key_F11, [this] {
        const QList<QScreen*> screens = QGuiApplication::screens();
        presentOn(*screens[(screens.indexOf(window_.screen()) + 1) % screens.size()]);
    });
    stillness_.setSingleShot(true);
    stillness_.setInterval(1500);
    connect(&stillness_, &QTimer::timeout, this, &Presenting::refresh);
    qApp->installEventFilter(this);
}

QWidget* Presenting::makeButtons()
{
    auto* buttons = new QWidget;
    auto* menu = new QMenu(buttons);
    menu->setObjectName("screens");
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        emptyMenu(*menu);
        for (QScreen* screen : QGuiApplication::screens()) {
            const QString name = literalCaption(screen->name().toStdString());
            menu->addAction(QString("Present on %1 (%2×%3)")
                                .arg(name, QString::number(screen->size().width()),
                                     QString::number(screen->size().height())),
                            screen, [this, screen] { presentOn(*screen); });
        }
    });
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(2);
    row->addWidget(makeButton(toggle_, makeIcon(Icon::FullScreen)));
    row->addWidget(makeMenuButton(*buttons, "screenOptions", "Choose a monitor", menu));
    return buttons;
}

void Presenting::setOn(bool on)
{
    panelsCalled_ = false;
    window_.setWindowState(on ? window_.windowState() | Qt::WindowFullScreen
                              : window_.windowState() & ~Qt::WindowFullScreen);
    onChange_();
}

void Presenting::presentOn(QScreen& screen)
{
    if (&screen != window_.screen()) {
        // A window manager goes by where the window is, and Wayland by which screen it names.
        window_.showNormal();
        window_.move(screen.geometry().topLeft());
        window_.windowHandle()->setScreen(&screen);
    }
    setOn(true);
}

void Presenting::togglePanels()
{
    panelsCalled_ = !panelsCalled_;
    onChange_();
}

void Presenting::refresh()
{
    hideCursor(!showsPanels() && !stillness_.isActive() && QApplication::activePopupWidget() == nullptr &&
               QApplication::activeModalWidget() == nullptr);
}

bool Presenting::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::MouseMove && isOn()) {
        stillness_.start();
        hideCursor(false);
    }
    return false;
}

void Presenting::hideCursor(bool hidden)
{
    if (std::exchange(cursorHidden_, hidden) == hidden)
        return;
    if (hidden)
        QGuiApplication::setOverrideCursor(Qt::BlankCursor);
    else
        QGuiApplication::restoreOverrideCursor();
}

} // namespace kernelcam
