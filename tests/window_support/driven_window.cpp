#include "window_support/driven_window.h"

#include <QInputDialog>
#include <QMenu>
#include <QPushButton>

#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QStyle>
#include <QToolButton>
#include <QtTest/qtestsystem.h>

namespace kernelcam::test {

DrivenWindow::DrivenWindow(std::string_view commandLine, const std::string& backend)
    : studio_(parse(std::string(commandLine) + " --backend " + backend), clock_), window_(studio_)
{
    window_.show();
    window_.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window_, 60000));
    studio_.start();
}

CommandLine DrivenWindow::parse(const std::string& commandLine)
{
    CommandLine line = parseCommandLine(words(commandLine)).value_or(CommandLine{});
    setPassTime(0.001);
    line.engine.passClock = passClock_;
    return line;
}

DrivenWindow::~DrivenWindow()
{
    window_.close();
    studio_.stop();
}

bool DrivenWindow::until(const std::function<bool()>& condition)
{
    return eventually([&] {
        QApplication::processEvents();
        return condition();
    });
}

void DrivenWindow::settle()
{
    // The first refresh may change the layout, or ask for another view, and the second shows the result.
    for (int round = 0; round < 2; ++round) {
        // On a slow computer a playing source never lets the pipeline rest, but a later frame serves as well.
        const TimePoint start = clock_->now();
        EXPECT_TRUE(until([&] {
            const SharedResult& result = grid().shown().result;
            return (studio_.pipeline().isIdle() && grid().hasCaughtUp()) ||
                   (result && result->frame.arrivedAt > start && !result->frame.whilePaused);
        }));
        studio_.update();
        QApplication::processEvents();
    }
}

void DrivenWindow::freeze()
{
    press(Qt::Key_Space);
    EXPECT_TRUE(until([this] { return studio_.pipeline().sourceStatus().hasHalted; }));
    settle();
}

SharedResult DrivenWindow::shown(const std::function<bool(const Result&)>& condition)
{
    const SharedResult& result = grid().shown().result;
    if (!until([&] { return result && condition(*result); }))
        throw std::runtime_error("The expected picture never came. " + says("sourceState") + " " +
                                 studio_.pipeline().status().failure);
    return result;
}

SharedResult DrivenWindow::shownAsEdited()
{
    return shown([this](const Result& result) {
        return ChainViews{result.chain, result.visible} == studio_.onScreen();
    });
}

SharedResult DrivenWindow::shownFrom(const std::string& source)
{
    return shown([&](const Result& result) { return result.frame.source->name.ends_with(source); });
}

cv::Mat DrivenWindow::tileOnScreen(std::size_t index)
{

    QImage pixels = grid()
                        .grab(grid().frameOf(grid().shown().tiles.at(index)).place.toRect())
                        .toImage()
                        .convertToFormat(QImage::Format_BGR888);
    return cv::Mat(pixels.height(), pixels.width(), CV_8UC3, pixels.bits(), pixels.bytesPerLine()).clone();
}

QPoint DrivenWindow::pointOf(std::size_t tile, cv::Point pixel)
{
    return grid().frameOf(grid().shown().tiles.at(tile)).toScreen(pixel.x + 0.5, pixel.y + 0.5).toPoint();
}

void DrivenWindow::dragPicture(QPoint from, QPoint to)
{
    QTest::mousePress(&grid(), Qt::LeftButton, {}, from);
    QTest::mouseMove(&grid(), to);
    QTest::mouseRelease(&grid(), Qt::LeftButton, {}, to);
}

void DrivenWindow::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    // Offscreen, nothing hands the keyboard back from a popup or a dialog.
    EXPECT_TRUE(until([this] {
        window_.activateWindow();
        return QGuiApplication::focusWindow() == window_.windowHandle();
    }));
    QTest::keyClick(window_.focusWidget(), key, modifiers);
}

void DrivenWindow::visit(std::string_view workspace)
{
    const auto found = std::ranges::find(allWorkspaces(), workspace, &Workspace::title);
    if (found->tab.empty())
        search("Preset: " + QString::fromUtf8(found->preset));
    else
        press(static_cast<Qt::Key>(Qt::Key_1 + (found - allWorkspaces().begin())), Qt::ControlModifier);
}

void DrivenWindow::search(const QString& words)
{
    press(Qt::Key_K, Qt::ControlModifier);
    ASSERT_NE(QApplication::activeModalWidget(), nullptr);
    auto* box = QApplication::activeModalWidget()->findChild<QLineEdit*>("searchWords");
    QTest::keyClicks(box, words);
    QTest::keyClick(box, Qt::Key_Return);
}

void DrivenWindow::unfold(const QWidget& control)
{
    for (const QWidget* step = control.parentWidget(); step != nullptr; step = step->parentWidget()) {
        if (step->objectName() != "step")
            continue;
        step->findChild<QToolButton*>("fold")->setChecked(false);
        if (!control.isVisible())
            step->findChild<QToolButton*>("more")->setChecked(true);
        QApplication::processEvents();
    }
}

void DrivenWindow::choose(const QString& list, const QString& item)
{
    auto& box = find<QComboBox>(list);
    const auto isOffered = [&] {
        box.hidePopup();
        box.showPopup();
        return box.findText(item) >= 0;
    };
    ASSERT_TRUE(until(isOffered)) << item.toStdString();
    box.view()->setCurrentIndex(box.model()->index(box.findText(item), 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
}

void DrivenWindow::clickMenu(QAbstractButton& button, const QString& text)
{
    // The click does not return until the menu has closed, so the rest must happen inside it.
    QTimer chooser;
    QObject::connect(&chooser, &QTimer::timeout, [&] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (menu == nullptr)
            return;
        chooser.stop();
        for (QAction* action : menu->actions()) {
            if (action->isVisible() && action->isEnabled() && action->text().trimmed().startsWith(text)) {
                QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
                return;
            }
        }
        ADD_FAILURE() << "The menu has no " << text.toStdString();
        menu->close();
    });
    chooser.start(1);
    QTest::mouseClick(&button, Qt::LeftButton);
    EXPECT_TRUE(until([&] { return !chooser.isActive(); }));
}

void DrivenWindow::answer(const QString& text)
{
    QWidget* dialog = QApplication::activeModalWidget();
    if (auto* question = qobject_cast<QInputDialog*>(dialog)) {
        question->setTextValue(text);
        question->accept();
        return;
    }
    ASSERT_NE(dialog, nullptr) << "Nothing has been asked.";
    const QList<QPushButton*> buttons = dialog->findChildren<QPushButton*>();
    const auto button = std::ranges::find(
        buttons, text, [](const QPushButton* candidate) { return candidate->text().remove('&'); });
    ASSERT_NE(button, buttons.end()) << text.toStdString();
    QTest::mouseClick(*button, Qt::LeftButton);
}

void DrivenWindow::drag(const QString& slider, double share)
{
    ASSERT_TRUE(until([&] {
        const auto* control = window_.findChild<QSlider*>(slider);
        if (control != nullptr)
            unfold(*control);
        return control != nullptr && control->isVisible();
    }));
    QApplication::processEvents();
    drag(find<QSlider>(slider), share);
}

void DrivenWindow::drag(QSlider& control, double share)
{
    constexpr int handle = 14;
    const int span = control.width() - handle;
    const auto at = [&](int position) { return QPoint(handle / 2 + position, control.height() / 2); };
    QTest::mousePress(
        &control, Qt::LeftButton, {},
        at(QStyle::sliderPositionFromValue(control.minimum(), control.maximum(), control.value(), span)));
    QTest::mouseMove(&control, at(span / 3));
    QTest::mouseMove(&control, at(qRound(share * span)));
    QTest::mouseRelease(&control, Qt::LeftButton, {}, at(qRound(share * span)));
}

std::string DrivenWindow::says(const QString& label)
{
    const auto& widget = find<QLabel>(label);
    EXPECT_EQ(widget.textFormat(), Qt::PlainText);
    return widget.isVisible() ? widget.text().toStdString() : "";
}

bool DrivenWindow::comesToSay(const QString& label, const std::string& text)
{
    return until([&] { return says(label).find(text) != std::string::npos; });
}

} // namespace kernelcam::test
