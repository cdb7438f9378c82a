#include "support/requirements.h"
#include "ui/inspecting.h"

#include <QApplication>
#include <QScreen>

namespace kernelcam::test {
namespace {

using testing::ContainsRegex;

std::string overlayOf(DrivenWindow& driven)
{
    return driven.grid().painter().overlay().lines().join('\n').toStdString();
}

TEST_F(Inspecting, PaintingOnlyThePicturesLeavesNothingStaleAroundThem)
{
    if (QGuiApplication::platformName() == "wayland")
        GTEST_SKIP() << "Wayland does not let a program read the screen.";
    DrivenWindow driven("still.png --views grey,threshold");
    driven.press(Qt::Key_H);
    ViewGrid& grid = driven.grid();
    // A readout comes, changes and goes; then only pixels change; then the tiles change shape.
    for (const char* edit : {"threshold.auto=true", "threshold.input=sobel", "threshold.auto=false",
                             "threshold.level=9", "input.rotate=90"}) {
        driven.settle();
        driven.studio().editor().set({parseSetting(edit)});
        driven.shownAsEdited();
        const QPoint corner = grid.mapTo(&driven.window(), QPoint());
        const QPixmap onScreen = grid.screen()->grabWindow(driven.window().winId(), corner.x(), corner.y(),
                                                           grid.width(), grid.height());
        EXPECT_TRUE(onScreen.toImage().convertToFormat(QImage::Format_RGB32) ==
                    grid.grab().toImage().convertToFormat(QImage::Format_RGB32))
            << edit;
    }
}

TEST_F(Inspecting, TheOverlayTimesEachPassAndKeepsEachWaysTime)
{
    DrivenWindow driven("still.png");
    const cv::Mat fused = viewOf(driven.shown(), "sobel");
    driven.press(Qt::Key_T);
    ASSERT_TRUE(driven.until([&] { return overlayOf(driven).find("Latency") != std::string::npos; }));
    EXPECT_THAT(overlayOf(driven), ContainsRegex("Edge chain\t[0-9.]+\t[0-9.]+.*Filters too slow\t\t0"));
    driven.press(Qt::Key_F);
    EXPECT_TRUE(sameImage(
        viewOf(driven.shown([](const Result& shown) { return shown.chain.text("engine.fuse") == "false"; }),
               "sobel"),
        fused));
    ASSERT_TRUE(driven.until([&] { return overlayOf(driven).find("cpu, staged\t") != std::string::npos; }));
    EXPECT_THAT(overlayOf(driven),
                ContainsRegex("Input\t.*Blur\t.*Sobel\t.*\ncpu, fused\t[0-9.]+.*\\*cpu, staged\t[0-9.]+"));

    if (!whyNoGpu().empty()) {
        driven.choose("engine", "GPU copy");
        EXPECT_TRUE(driven.comesToSay("notice", "The GPU cannot be used"));
        EXPECT_EQ(driven.find<QComboBox>("engine").currentText(), "CPU");
    }
}

TEST_F(Inspecting, TheEngineIsSwitchedWhileItRunsAndThePictureStays)
{
    SKIP_WITHOUT_GPU();
    ASSERT_EQ(Engine().status().fallbackReason, "");
    DrivenWindow driven("still.png");
    const cv::Mat expected = viewOf(driven.shown(), "sobel");
    driven.press(Qt::Key_T);
    for (const std::string way : {"zero-copy", "copy", "cpu"}) {
        driven.settle();
        driven.press(Qt::Key_E);
        const SharedResult result = driven.shown([&](const Result& shown) {
            return (shown.output.engine->onGpu ? shown.output.engine->memoryName() : "cpu") == way;
        });
        EXPECT_TRUE(sameImage(viewOf(result, "sobel"), expected));
    }
    driven.settle();
    EXPECT_THAT(overlayOf(driven), ContainsRegex("\ncopy, fused\t.*\\*cpu, fused\t.*\nzero-copy, fused\t"));
}

} // namespace
} // namespace kernelcam::test
