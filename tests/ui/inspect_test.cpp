#include "display/probing.h"
#include "fake_camera/fake_camera.h"
#include "ui/inspecting.h"

#include <QApplication>
#include <QCheckBox>
#include <QPushButton>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace kernelcam::test {
namespace {

TEST_F(Inspecting, ALiveCameraIsRewoundAndRetunedWithinItsHistorysCap)
{
    const FakeCamera camera(folder() / "dev/video0",
                            {{{V4L2_PIX_FMT_GREY, 512, 128, 30, 512}},
                             [](unsigned number) { return FakeCamera::Bytes(65536, number % 256); },
                             "Cam"});
    DrivenWindow driven("0 --history 1");
    const auto numberOf = [](const Result& result) { return result.frame.image.planes[0].row(0)[0]; };
    ASSERT_TRUE(driven.until(
        [&] { return driven.studio().pipeline().statistics().snapshot()[Stage::Source].passed > 25; }));
    driven.freeze();
    EXPECT_EQ(driven.says("time"), "Frozen");
    EXPECT_EQ(driven.studio().pipeline().sourceStatus().framesKept, 16);
    const SharedResult frozen = driven.shown();

    driven.press(Qt::Key_Left);
    const SharedResult earlier =
        driven.shown([&](const Result& shown) { return shown.frame.time < frozen->frame.time; });
    EXPECT_LT(numberOf(*earlier), numberOf(*frozen));
    EXPECT_EQ(earlier->continuity, Continuity::Repeat);
    driven.drag("sobel.gain", 1);
    EXPECT_EQ(numberOf(*driven.shown(
                  [](const Result& shown) { return numberIn(shown.chain, "sobel.gain") == 16; })),
              numberOf(*earlier));

    driven.drag("position", 0);
    driven.shown([&](const Result& shown) { return numberOf(shown) <= numberOf(*frozen) - 15; });
    EXPECT_TRUE(driven.comesToSay("time", "s back"));
    driven.drag("position", 1);
    driven.shown([&](const Result& shown) { return numberOf(shown) == numberOf(*frozen); });
    driven.press(Qt::Key_Space);
    driven.shown([&](const Result& shown) {
        return shown.frame.time > frozen->frame.time && shown.continuity == Continuity::Next;
    });
}

TEST_F(Inspecting, ZoomAndPanAreLinkedAndGoDownToPixelsWithValues)
{
    DrivenWindow driven("still.png");
    driven.press(Qt::Key_H);
    const SharedResult result = driven.shown();
    const QPoint pointer = driven.pointOf(1, {200, 60});
    QWheelEvent wheel(pointer, {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&driven.grid(), &wheel);
    const auto crop = [&] { return driven.grid().shown().tiles.front().crop; };
    ASSERT_TRUE(driven.until([&] { return crop().width == 160; }));
    EXPECT_LT((driven.pointOf(1, {200, 60}) - pointer).manhattanLength(), 4);

    driven.dragPicture(pointer, driven.pointOf(1, {180, 70}));
    EXPECT_TRUE(driven.until([&] { return std::abs(crop().x - 120) < 1 && std::abs(crop().y - 20) < 1; }))
        << crop().x << " " << crop().y;
    for (int i = 0; i < 4; ++i)
        driven.press(Qt::Key_Plus);
    ASSERT_TRUE(driven.until([&] { return crop().width == 10; }));
    const double left = crop().x;
    driven.press(Qt::Key_Right, Qt::ShiftModifier);
    ASSERT_TRUE(driven.until([&] { return crop().x > left + 1; }));

    for (std::size_t tile = 1; tile < 4; ++tile) {
        const cv::Mat screen = driven.tileOnScreen(tile);
        const cv::Point pixel(static_cast<int>(crop().x) + 2, static_cast<int>(crop().y) + 2);
        const double side = screen.cols / crop().width;
        const cv::Mat cell = screen(cv::Rect2d((pixel.x - crop().x + 0.1) * side,
                                               (pixel.y - crop().y + 0.1) * side, 0.8 * side, 0.8 * side));
        const int level = viewOf(result, result->visible[tile]).at<std::uint8_t>(pixel);
        EXPECT_EQ(cell.at<cv::Vec3b>(0, 0)[0], level);
        EXPECT_GT(cv::norm(cell, cv::Mat(cell.size(), CV_8UC3, cv::Scalar::all(level)), cv::NORM_INF), 60)
            << "It has no number.";
    }
    driven.press(Qt::Key_Z);
    EXPECT_TRUE(driven.until([&] { return crop().width == 320; }));
}

TEST_F(Inspecting, TheProbeNamesAKernelsThreadAndWhatItAndItsBlockRead)
{
    DrivenWindow driven("still.png --code gallery:blur-tiled --views source,blur-tiled");
    driven.shown([](const Result& shown) {
        return shown.output.reportOf("blur-tiled")->status.state == StepState::Fine;
    });
    const std::vector<TitledExplanation> steps = explainAt(*driven.shown(), {"blur-tiled"}, {35, 50});
    ASSERT_FALSE(steps.empty());
    EXPECT_EQ(steps.back().lines.at(0), "blockIdx (1, 6), threadIdx (3, 2)");
    const PixelSets& pixels = steps.back().pixels;
    EXPECT_EQ(pixels.block.size(), 32 * 8);
    EXPECT_EQ(pixels.warp.size(), 32);
    EXPECT_EQ(pixels.warp.at(0), (Point{32, 50}));
    EXPECT_EQ(pixels.shared.size(), 36 * 12);
    EXPECT_THAT(pixels.read, testing::Contains(Point{33, 48}));
}

TEST_F(Inspecting, TheProbeShowsArithmeticThatAgreesWithThePicture)
{
    DrivenWindow driven("still.png --views sobel");
    driven.window().resize(2600, 880);
    driven.shown();
    driven.settle();
    cv::Mat grey;
    cv::cvtColor(cv::imread("still.png"), grey, cv::COLOR_BGR2GRAY);
    const cv::Mat sobel = viewOf(driven.shown(), "sobel");
    cv::Point at;
    cv::minMaxLoc(sobel({20, 20, 200, 200}), nullptr, nullptr, nullptr, &at);
    at += cv::Point(20, 20);
    QTest::mouseClick(&driven.grid(), Qt::LeftButton, {}, driven.pointOf(0, at - cv::Point(1, 0)));
    driven.press(Qt::Key_Right, Qt::ControlModifier);
    const Arithmetic& strip = driven.grid().painter().arithmetic();
    ASSERT_TRUE(driven.until([&] { return strip.steps().size() == 3; }));
    EXPECT_THAT(driven.grid().accessibleDescription().toStdString(),
                HasSubstr(fmt::format("x {}, y {}", at.x, at.y)));

    const Explanation& blur = strip.steps()[1];
    EXPECT_THAT(blur.grids[0].values, testing::ElementsAreArray(std::vector<double>(
                                          grey({at.x - 2, at.y - 2, 5, 5}).clone().reshape(1, 1))));
    EXPECT_EQ(blur.grids[1].values[12], 15);
    cv::Mat gx;
    cv::Sobel(viewOf(driven.shown(), "blurred"), gx, CV_32F, 1, 0);
    EXPECT_EQ(cv::sum(strip.steps()[2].grids.at(2).values)[0], gx.at<float>(at)) << "These are the products.";
    EXPECT_EQ(strip.steps()[2].lines.front(), fmt::format("gx = {}", gx.at<float>(at)));
    EXPECT_EQ(strip.steps()[2].lines.back(), fmt::format("→ {}", sobel.at<std::uint8_t>(at)));
    EXPECT_EQ(valueAt(*driven.shown(), "sobel", {at.x, at.y}), std::to_string(sobel.at<std::uint8_t>(at)));

    driven.press(Qt::Key_Escape);
    driven.shown([](const Result& shown) { return shown.output.views.size() == 1; });
    EXPECT_TRUE(strip.steps().empty());
}

TEST_F(Inspecting, PinnedSettingsShowLeftOfAWipeOnScreenAndInASnapshot)
{
    DrivenWindow driven("still.png --views blurred");
    const cv::Mat sharp = viewOf(driven.shown(), "blurred");
    driven.press(Qt::Key_A);
    driven.drag("blur.sigma", 1);
    driven.shown(
        [](const Result& shown) { return shown.comparison && numberIn(shown.chain, "blur.sigma") == 10; });
    driven.dragPicture(driven.pointOf(0, {160, 100}), driven.pointOf(0, {80, 100}));
    const SharedResult result = driven.shown([](const Result& shown) {
        return shown.comparison && std::abs(shown.comparison->firstColumnOfB(shown.size()) - 80) <= 1;
    });
    const int wipe = result->comparison.value_or(Comparison{}).firstColumnOfB(result->size());
    cv::Mat expected = viewOf(result, "blurred");
    sharp.colRange(0, wipe).copyTo(expected.colRange(0, wipe));
    EXPECT_TRUE(sameImage(pixelsOf(result->picture("blurred")), expected));
    EXPECT_EQ(valueAt(*result, "blurred", {53, 100}), std::to_string(sharp.at<std::uint8_t>(100, 53)));

    const Differences differences = differencesOf(*result, "blurred");
    EXPECT_EQ(differences.a.join(' ').toStdString(), "Blur: kind classic sigma 1.4");
    EXPECT_EQ(differences.b.join(' ').toStdString(), "Blur: kind gaussian sigma 10");

    driven.press(Qt::Key_S, Qt::ControlModifier);
    ASSERT_TRUE(driven.comesToSay("notice", "Saved the picture"));
    expected.col(wipe) = 255;
    EXPECT_TRUE(sameImage(
        cv::imread(std::filesystem::directory_iterator("Pictures")->path(), cv::IMREAD_GRAYSCALE), expected));
    driven.press(Qt::Key_R);
    driven.press(Qt::Key_BracketRight);
    driven.shown([](const Result& shown) {
        return shown.comparison && shown.size().width == 240 &&
               shown.comparison->firstColumnOfB(shown.size()) > 65;
    });
    driven.press(Qt::Key_A);
    driven.shown([](const Result& shown) { return !shown.comparison; });
}

TEST_F(Inspecting, TheThresholdIsDraggedOnItsHistogram)
{
    DrivenWindow driven("still.png --set threshold.auto=true");
    driven.visit("Thresholds");
    const SharedResult result =
        driven.shown([](const Result& shown) { return shown.output.histogram.has_value(); });
    cv::Mat grey;
    cv::cvtColor(viewOf(result), grey, cv::COLOR_BGR2GRAY);
    EXPECT_TRUE(driven.comesToSay("histogramFigures", fmt::format("mean {:.1f}", cv::mean(grey)[0])));
    cv::Mat binary;
    EXPECT_EQ(readouts(*result, "threshold"),
              fmt::format("Otsu's level: {}", cv::threshold(grey, binary, 0, 255, cv::THRESH_OTSU)));

    auto& plot = driven.find<QWidget>("histogramPlot");
    QTest::mousePress(&plot, Qt::LeftButton, {}, {plot.width() / 2, 9});
    QTest::mouseMove(&plot, {plot.width() / 4, 9});
    QTest::mouseRelease(&plot, Qt::LeftButton, {}, {plot.width() / 4, 9});
    const SharedResult dragged = driven.shown(
        [](const Result& shown) { return std::abs(numberIn(shown.chain, "threshold.level") - 64) <= 1; });
    EXPECT_TRUE(sameImage(viewOf(dragged, "threshold"), grey > numberIn(dragged->chain, "threshold.level")));
    driven.settle();
    driven.press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(
        driven.shown([](const Result& shown) { return shown.chain.text("threshold.auto") == "true"; })
            ->chain == result->chain);

    driven.choose("histogramView", "Canny");
    EXPECT_TRUE(driven.comesToSay("histogramFigures", "min 0 · max 255"));
    driven.press(Qt::Key_G);
    driven.shown([](const Result& shown) { return !shown.output.histogram; });
}

TEST_F(Inspecting, ADeepCamerasRangeIsPointedOutAndCanBeChosenOrTyped)
{
    // The left half is 1000 and the right half 1100, which 8 bits cannot tell from black.
    cv::Mat deep(48, 64, CV_16U, 1000);
    deep.colRange(32, 64) = 1100;
    const FakeCamera camera(folder() / "dev/video0",
                            {{{V4L2_PIX_FMT_Y16, 64, 48, 30, 128}},
                             [&deep](unsigned) { return FakeCamera::Bytes(deep.datastart, deep.dataend); }});
    DrivenWindow driven("0");
    EXPECT_TRUE(driven.comesToSay("notice", "1000..1100"));
    const auto halves = [&] {
        const cv::Mat grey = viewOf(driven.shownAsEdited(), "grey");
        return std::pair<int, int>(grey.at<std::uint8_t>(0, 0), grey.at<std::uint8_t>(0, 63));
    };
    auto& range = driven.find<QComboBox>("input.range");
    ASSERT_TRUE(driven.until([&] { return range.isVisible(); }));
    driven.choose("input.range", "auto");
    EXPECT_EQ(halves(), std::pair(0, 255));
    range.setEditText("990..1245");
    QTest::keyClick(&range, Qt::Key_Return);
    EXPECT_EQ(halves(), std::pair(10, 110));

    DrivenWindow plain("scene:demo --mode 64x48");
    plain.shown();
    plain.settle();
    EXPECT_FALSE(plain.find<QComboBox>("input.range").isVisible());
}

} // namespace
} // namespace kernelcam::test
