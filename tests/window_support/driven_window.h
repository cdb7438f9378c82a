#pragma once

#include "cli/command_line.h"
#include "main_window.h"
#include "stage/view_grid.h"
#include "support/programs.h"
#include "support/rig.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

namespace kernelcam::test {

// Opens the real window with a command line, and works it with Qt Test's keyboard and mouse.
class DrivenWindow {
public:
    explicit DrivenWindow(std::string_view commandLine, const std::string& backend = "cpu");
    DrivenWindow(const DrivenWindow&) = delete;
    DrivenWindow& operator=(const DrivenWindow&) = delete;
    ~DrivenWindow();

    TestClock& clock() { return *clock_; }

    // Sets the time that every pass seems to take, which is a millisecond at first on any computer.
    void setPassTime(double seconds) { passClock_->setTick(seconds); }

    Studio& studio() { return studio_; }
    const Chain& chain() { return studio_.editor().chain(); }
    MainWindow& window() { return window_; }
    ViewGrid& grid() { return static_cast<ViewGrid&>(find<QWidget>("views")); }

    template <typename Widget> Widget& find(const QString& name)
    {
        auto* widget = window_.findChild<Widget*>(name);
        if (widget == nullptr)
            throw std::runtime_error("The window has no " + name.toStdString());
        return *widget;
    }

    // Runs the event loop until the condition holds.
    static bool until(const std::function<bool()>& condition);

    // Waits until all that has been asked for is on screen, and the controls show it too.
    void settle();
    void freeze(); // Presses Space, and waits for the last frame to be shown.

    // Returns what is on screen once it meets the condition. Throws if it never does.
    SharedResult shown(const std::function<bool(const Result&)>& condition = [](const Result&) {
        return true;
    });
    SharedResult shownAsEdited(); // Returns what is on screen once it has the studio's chain and views.
    SharedResult shownFrom(const std::string& source);
    cv::Mat tileOnScreen(std::size_t index);

    QPoint pointOf(std::size_t tile, cv::Point pixel);
    void dragPicture(QPoint from, QPoint to);

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void
    visit(std::string_view workspace); // It goes by its key if it has a tab, and otherwise by the search box.
    void search(const QString& words); // Uses the first thing that is found.
    static void unfold(const QWidget& control); // Opens its step, and then "More" if that is needed.
    void choose(const QString& list, const QString& item);
    // Clicks the first item that begins with this text.
    static void clickMenu(QAbstractButton& button, const QString& text);
    static void
    answer(const QString& text); // Types it into the open dialog, or clicks the button of that name.
    void drag(const QString& slider, double share);
    static void drag(QSlider& control, double share);

    // Returns a label's text, or nothing if it is hidden.
    std::string says(const QString& label);
    bool comesToSay(const QString& label, const std::string& text);

private:
    CommandLine parse(const std::string& commandLine);

    std::shared_ptr<TestClock> clock_ = std::make_shared<TestClock>();
    std::shared_ptr<TestClock> passClock_ = std::make_shared<TestClock>();
    Studio studio_;
    MainWindow window_;
};

} // namespace kernelcam::test
