#include "look/theme.h"

#include <QApplication>
#include <gtest/gtest.h>

int main(int argc, char** argv)
{
    testing::InitGoogleTest(&argc, argv);
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("KERNELCAM_TEST_PLATFORM", "offscreen").toUtf8());
    // The offscreen platform says what it lacks for every window, which would bury a test's own output.
    static const QtMessageHandler usualHandler =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (!message.startsWith("This plugin does not support"))
                usualHandler(type, context, message);
        });
    const QApplication application(argc, argv);
    kernelcam::applyTheme();
    return RUN_ALL_TESTS();
}
