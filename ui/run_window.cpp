#include "run_window.h"

#include "common/desktop.h"
#include "common/log.h"
#include "common/signals.h"
#include "look/theme.h"
#include "main_window.h"
#include "run/reports.h"
#include "run/run_checks.h"

#include <QApplication>
#include <QSocketNotifier>

namespace kernelcam {
namespace {

void logFromQt(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    if (type != QtFatalMsg) {
        logInfo(message.toStdString());
        return;
    }
    if (message.contains("platform plugin")) { // Qt would abort, with advice to reinstall.
        logError("Cannot open a window with " + displaySetting().value_or("") +
                 ". Check that the display is running, or use `kernelcam process`.");
        std::_Exit(exitFailed);
    }
    logError(message.toStdString());
}

} // namespace

int runWindow(const CommandLine& line)
{
    // The studio is made first, so that a wrong command line is reported even with no display. Its threads
    // post events, so it must also be destroyed first.
    std::string name = "kernelcam";
    std::array<char*, 2> arguments{name.data(), nullptr};
    int count = 1;
    std::optional<QApplication> application;
    Studio studio(line);
    if (!displaySetting())
        throw Error("There is no display for the window. Run it from a desktop, or use `kernelcam process`.");
    catchSignals();
    qInstallMessageHandler(logFromQt);

    // Qt gets no arguments. They are parsed already, and Qt would misread a file that is named like one of
    // its options.
    application.emplace(count, arguments.data());
    QGuiApplication::setDesktopFileName("kernelcam");
    applyTheme();

    MainWindow window(studio);
    QSocketNotifier interrupt(interruptDescriptor(), QSocketNotifier::Read);
    QObject::connect(&interrupt, &QSocketNotifier::activated, &window, [&] {
        interrupt.setEnabled(false);
        window.close();
    });
    window.show();
    studio.start();
    QApplication::exec();

    const QImage screenshot = line.screenshot.empty() ? QImage() : window.lastLook();
    studio.stop();
    writeScreenshot(studio.options(), screenshot);
    if (studio.pipeline().statistics().snapshot().engine)
        writeStats(studio.options(), studio.pipeline());
    if (studio.isOver())
        rethrowFailure(studio.pipeline());
    return !line.outputs.empty() && studio.recordings().anyFailed() ? exitFailed : exitDone;
}

} // namespace kernelcam
