#include "look/theme.h"

#include <QApplication>
#include <gtest/gtest.h>

int main(int argc, char** argv)
{
    testing::InitGoogleTest(&argc, argv);
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("KERNELCAM_TEST_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    kernelcam::applyTheme();
    return RUN_ALL_TESTS();
}
