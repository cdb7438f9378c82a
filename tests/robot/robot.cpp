#include "fake_camera/fake_camera.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QSlider>
#include <QTimer>
#include <QtTest/qtestkeyboard.h>

#include <fstream>
#include <set>

// A library for LD_PRELOAD, which plugs in a camera and works the window of any release from the inside.
// It knows only Qt and the widgets' names, so that it does not depend on the code of that release.
//
//   ROBOT_CAMERA   a folder of 64x48 JPEG files, which the camera sends over and over
//   ROBOT_ACTIONS  one action on each line: `key Ctrl+S`, `slide SLIDER 0.8`, `choose LIST TEXT`,
//                  `answer TEXT`, `type BOX TEXT`, `trigger ACTION`, `file PATH` or `wait`
namespace kernelcam::test {
namespace {

std::unique_ptr<FakeCamera> plugInCamera()
{
    unsetenv(
        "LD_PRELOAD"); // The programs that it starts, such as a compiler, must not plug in the camera again.
    const char* pictures = std::getenv("ROBOT_CAMERA");
    const char* devices = std::getenv("KERNELCAM_DEVICE_DIR");
    if (pictures == nullptr || devices == nullptr)
        return nullptr;
    std::vector<FakeCamera::Bytes> jpegs;
    for (const auto& path :
         std::set<std::filesystem::path>(std::filesystem::directory_iterator(pictures), {})) {
        std::ifstream file(path, std::ios::binary);
        jpegs.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    }
    return std::make_unique<FakeCamera>(
        std::filesystem::path(devices) / "video0",
        FakeCamera::Design{{{V4L2_PIX_FMT_MJPEG, 64, 48}},
                           [jpegs](unsigned number) { return jpegs[number % jpegs.size()]; }});
}

const std::unique_ptr<FakeCamera> camera = plugInCamera();

template <typename Widget> Widget& visibleWidget(const QString& name)
{
    for (QWidget* widget : QApplication::allWidgets()) {
        auto* found = qobject_cast<Widget*>(widget);
        if (found != nullptr && found->isVisible() && found->objectName() == name)
            return *found;
    }
    qFatal("The robot finds no widget named '%s'.", qPrintable(name));
}

void perform(const QString& action)
{
    const QString verb = action.section(' ', 0, 0);
    const QString object = action.section(' ', 1, 1);
    const QString value = action.section(' ', 2);
    if (verb == "key") {
        auto& pictures = visibleWidget<QWidget>("views");
        // Offscreen, nothing hands the keyboard back from a dialog.
        pictures.activateWindow();
        QApplication::processEvents();
        pictures.setFocus();
        QTest::keySequence(&pictures, QKeySequence(object));
    } else if (verb == "slide") {
        auto& slider = visibleWidget<QSlider>(object);
        slider.setValue(qRound(value.toDouble() * slider.maximum()));
    } else if (verb == "choose") {
        auto& list = visibleWidget<QComboBox>(object);
        list.setCurrentText(value);
        Q_EMIT list.activated(list.currentIndex());
    } else if (verb == "answer") {
        auto& dialog = visibleWidget<QInputDialog>("");
        dialog.setTextValue(object);
        dialog.accept();
    } else if (verb == "type") {
        QTest::keyClicks(&visibleWidget<QWidget>(object), value);
        QTest::keyClick(&visibleWidget<QWidget>(object), Qt::Key_Return);
    } else if (verb == "trigger") {
        visibleWidget<QWidget>("views").window()->findChild<QAction*>(object)->trigger();
    } else if (verb == "file") {
        auto& dialog = visibleWidget<QFileDialog>("QFileDialog");
        Q_EMIT dialog.fileSelected(object);
        dialog.reject();
    } else if (verb != "wait") {
        qFatal("The robot cannot '%s'.", qPrintable(verb));
    }
}

// The pause lets a few frames pass between one action and the next.
void performInTurn(const QStringList& actions)
{
    if (actions.isEmpty())
        return;
    QTimer::singleShot(200, qApp, [actions] {
        perform(actions.first());
        performInTurn(actions.mid(1));
    });
}

void start()
{
    const QStringList actions = qEnvironmentVariable("ROBOT_ACTIONS").split('\n', Qt::SkipEmptyParts);
    // There are no timers until the event loop runs.
    QMetaObject::invokeMethod(qApp, [actions] { performInTurn(actions); }, Qt::QueuedConnection);
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(start)

} // namespace kernelcam::test
