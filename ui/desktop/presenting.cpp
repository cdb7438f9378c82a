#include "desktop/presenting.h"

#include "look/widgets.h"
#include "menus/actions.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QMenu>
#include <QScreen>
#include <QWindow>

#include <utility>

namespace kernelcam {

namespace {

QScreen& screenAfter(const QWidget& widget)
{
    const QList<QScreen*> screens = QGuiApplication::screens();
    return *screens[(screens.indexOf(widget.screen()) + 1) % screens.size()];
}

// A window manager goes by where a window is, and Wayland by the screen that it names as it is shown.
void fillScreen(QWidget& widget, QScreen& screen)
{
    widget.hide();
    widget.setWindowState(Qt::WindowNoState);
    widget.setScreen(&screen);
    widget.setGeometry(screen.geometry());
    widget.showFullScreen();
}

} // namespace

Presenting::Presenting(Studio& studio, QWidget& window, std::function<void()> onChange)
    : QObject(&window), studio_(studio), window_(window), onChange_(std::move(onChange)),
      toggle_(makeAction(window, Action::FullScreen, [this] { setOn(!isOn()); }))
{
    makeAction(window, Action::NextScreen,
               [this] { presentOn(screenAfter(hasAudience() ? *audience_ : window_)); });
    makeMenu(window, Action::Screens, [this](QMenu& menu) {
        for (QScreen* screen : QGuiApplication::screens()) {
            menu.addAction(QString("%1 (%2×%3)")
                               .arg(literalCaption(screen->name().toStdString()),
                                    QString::number(screen->size().width()),
                                    QString::number(screen->size().height())),
                           screen, [this, screen] { presentOn(*screen); });
        }
    });
    connect(qApp, &QGuiApplication::screenRemoved, this, [this] {
        if (hasAudience() && QGuiApplication::screens().size() < 2)
            setOn(false);
    });
    stillness_.setSingleShot(true);
    stillness_.setInterval(1500);
    connect(&stillness_, &QTimer::timeout, this, &Presenting::refresh);
    qApp->installEventFilter(this);
}

void Presenting::setOn(bool on)
{
    if (on && !isOn()) {
        presentOn(screenAfter(window_));
    } else if (!on) {
        closeAudience();
        window_.setWindowState(window_.windowState() & ~Qt::WindowFullScreen);
        onChange_();
    }
}

void Presenting::presentOn(QScreen& screen)
{
    panelsCalled_ = false;
    closeAudience();
    if (&screen == window_.screen())
        window_.setWindowState(window_.windowState() | Qt::WindowFullScreen);
    else if (fillsScreen())
        fillScreen(window_, screen);
    else
        openAudience(screen);
    onChange_();
}

void Presenting::openAudience(QScreen& screen)
{
    audience_ = new ViewGrid(studio_, ViewGrid::Viewer::Audience, [] {});
    audience_->setParent(&window_, Qt::Window);
    audience_->setWindowTitle("Kernelcam: the audience's screen");
    audience_->setAttribute(Qt::WA_ShowWithoutActivating);
    audience_->setCursor(Qt::BlankCursor);
    audience_->addActions(window_.actions()); // A clicker must work whichever of the two has the keyboard.
    fillScreen(*audience_, screen);
}

void Presenting::closeAudience()
{
    if (ViewGrid* audience = std::exchange(audience_, nullptr)) {
        audience->hide();
        audience->deleteLater();
    }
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

bool Presenting::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Close && watched == audience_)
        setOn(false);
    if (event->type() == QEvent::MouseMove && fillsScreen()) {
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
